// The operators' cards: adding, removing, switching off and moving them.
import { $, $$, announce, el, iconButton } from "../dom.js";
import { canShow, nearest, prepared } from "../prepared.js";
import { joinAt, meets, newOperator, operatorsOf, placeFor, sourcesOf } from "../scenario.js";
import { choice } from "../shell/menus.js";
import { setValue, state } from "../state.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";
import { makeToolbar } from "./focus.js";
import { actsOn } from "./source-cards.js";
import { withTrainingShare } from "./split.js";

/** @param {number} index @param {string} selector */
function focusIn(index, selector) {
  const target = $$("#pipeline > li")[index];
  (target ? ($$(`${selector}:enabled`, target)[0] ?? $(".grip", target)) : $("#add summary")).focus();
}

/** @param {number} from @param {number} to */
function moved(from, to) {
  const { pipeline } = state.scenario;
  return pipeline.toSpliced(from, 1).toSpliced(to, 0, pipeline[from]);
}

/** The places in one direction that an operator can be moved to. @param {number} from @param {number} way */
const placesFor = (from, way) =>
  [...state.scenario.pipeline.keys()].filter(
    (to) => (to - from) * way > 0 && (!prepared || canShow({ ...state.scenario, pipeline: moved(from, to) })),
  );

/** @param {number} from @param {number} wanted @param {string} focus What has the focus afterwards. */
export function moveOperator(from, wanted, focus = ".grip") {
  const { pipeline } = state.scenario;
  const to = nearest(placesFor(from, wanted - from), (place) => Math.abs(place - wanted));
  if (to === undefined) return;
  setValue(["pipeline"], moved(from, to));
  focusIn(to, focus);
  announce(`${pipeline[from].op} is now operator ${to + 1} of ${pipeline.length}.`);
}

/** @param {number} index */
function removeOperator(index) {
  const { pipeline } = state.scenario;
  setValue(["pipeline"], pipeline.toSpliced(index, 1));
  focusIn(Math.min(index, pipeline.length - 2), ".grip");
  announce(`${pipeline[index].op} was removed.`);
}

/** @param {string} name */
function added(name) {
  const at = placeFor(state.scenario, name);
  return withTrainingShare(state.scenario.pipeline.toSpliced(at, 0, newOperator(state.scenario, name)), at);
}

/** @param {string} name */
function addOperator(name) {
  const at = placeFor(state.scenario, name);
  setValue(["pipeline"], added(name));
  focusIn(at, ".grip");
}

/** The names of the operators that can be added to this scenario. */
export function fittingOperators() {
  const operators = operatorsOf(state.scenario);
  const mayJoin = sourcesOf(state.scenario).length > 0 && joinAt(state.scenario) < 0;
  return Object.keys(operators)
    .filter((name) => meets(state.scenario, operators[name].needs) && (mayJoin || !operators[name].joins))
    .filter((name) => !prepared || canShow({ ...state.scenario, pipeline: added(name) }));
}

export function operatorChoices() {
  const names = fittingOperators();
  $("#add").hidden = !names.length;
  return names.map((name) => choice(name, operatorsOf(state.scenario)[name].help, () => addOperator(name)));
}

/** @param {string} name @param {number} index */
function grip(name, index) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    moveOperator(index, index + (event.key === "ArrowUp" ? -1 : 1));
  }
  const label = `Reorder ${name}: drag, or press up or down. Left and right reach its other buttons`;
  return iconButton("grip", label, () => {}, { className: "icon grip", onkeydown });
}

/** @param {Operator} operator @param {number} index @returns {import("./controls.js").Bound} */
export function operatorCard({ op }, index) {
  const path = ["pipeline", index];
  const { help, controls } = operatorsOf(state.scenario)[op];
  /** @param {string} way @param {number} to */
  const mover = (way, to) =>
    iconButton(way, `Move ${op} ${way}`, () => moveOperator(index, to, `.${way}`), {
      className: `icon ${way}`,
    });
  const toggle = el("input", {
    type: "checkbox",
    className: "switch",
    role: "switch",
    "aria-label": `Use ${op}`,
    title: `Switch ${op} on or off`,
    onchange: () => setValue([...path, "enabled"], toggle.checked ? undefined : false),
  });
  const remove = iconButton("close", `Remove ${op}`, () => removeOperator(index));
  const movers = [mover("up", index - 1), mover("down", index + 1)];
  const after = prepared ? movers : [...movers, toggle, remove];
  const bound = controls.filter(({ name }) => name !== "enabled").map((control) => bindControl(control, path));
  bound.push(actsOn(index));
  const { element, sync } = card({ title: op, path, help, tag: "li", before: [grip(op, index)], after }, bound);
  element.classList.add("operator");
  makeToolbar($("header", element), op);
  element.append(el("p", { className: "held" }));
  return {
    element,
    sync() {
      sync();
      for (const [place, way] of [-1, 1].entries()) movers[place].disabled = !placesFor(index, way).length;
      if (prepared) $(".grip", element).setAttribute("aria-disabled", String(movers.every((each) => each.disabled)));
      toggle.checked = state.scenario.pipeline[index].enabled !== false;
      element.classList.toggle("off", !toggle.checked);
    },
  };
}
