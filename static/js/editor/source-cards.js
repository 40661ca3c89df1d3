// The controls of several sources: a line for each on the data's card, and an operator's choice among them.
import { config } from "../config.js";
import { $, $$, button, el, iconButton } from "../dom.js";
import { frameworkOf, hasGivenLabels, joinAt, sourcesOf } from "../scenario.js";
import { setScenario, setValue, setView, state } from "../state.js";
import { lookAtSources } from "../views/tabs.js";
import { bindControl } from "./controls.js";
import { withAnotherSource, withName, withoutSource, withSources } from "./source-edits.js";

/** @typedef {import("./controls.js").Bound} Bound */

const MOST_SOURCES = 32;
const current = () => sourcesOf(state.scenario);
const errorLine = () => el("p", { className: "error", role: "alert" });

/** @param {number} index @returns {Bound} */
function sourceLine(index) {
  const path = ["data", "sources", index];
  const name = el("input", {
    type: "text",
    className: "name",
    ariaLabel: `Name of source ${index + 1}`,
    maxLength: 100,
  });
  name.onchange = () => setScenario(withName(state.scenario, index, name.value.trim()));
  const remove = iconButton("close", `Remove source ${index + 1}`, () => {
    setScenario(withoutSource(state.scenario, index, hasGivenLabels(state.scenario)));
    $("#data .unfold").focus();
  });
  const [size, files] = config.palette.source.controls;
  /** @type {import("./controls.js").Write} */
  function resize(rows, finished = true) {
    const resized = current().with(index, { ...current()[index], size: Number(rows) });
    setScenario(withSources(state.scenario, resized), finished ? "done" : "live");
  }
  const controls = [
    bindControl(size, path, resize),
    bindControl(frameworkOf(state.scenario).reads_shards ? { ...files, label: "Shards", more: false } : files, path),
  ];
  for (const { element } of controls)
    $("input", element).ariaLabel = `${$("label", element).textContent} of source ${index + 1}`;
  const heading = el(
    "div",
    { className: "control", "data-path": [...path, "name"].join(".") },
    name,
    remove,
    errorLine(),
  );
  return {
    element: el("div", { className: "source" }, heading, ...controls.map(({ element }) => element)),
    sync() {
      name.value = current()[index].name ?? "";
      for (const each of controls) each.sync();
    },
  };
}

function addSource() {
  const isFirst = !current().length;
  setScenario(withAnotherSource(state.scenario, hasGivenLabels(state.scenario)));
  $$("#data .name").at(-1)?.focus();
  if (!isFirst) return;
  $$("#data .open .unfold")[0]?.click(); // the fold held the button, and would now push the weights out of sight
  setView(lookAtSources());
  $$("#editor .weight").at(-1)?.scrollIntoView({ block: "nearest" });
  $$("#data .name").at(-1)?.scrollIntoView({ block: "nearest" });
}

/** Until there are sources, the button for one waits behind "more". @returns {Bound[]} */
export function sourceControls() {
  const add = button("Add a source", addSource, { className: "small", disabled: current().length >= MOST_SOURCES });
  const className = current().length ? "control" : "control folded";
  const element = el("div", { className, "data-path": "data.sources" }, add, errorLine());
  return [...current().map((_, index) => sourceLine(index)), { element, sync() {} }];
}

/** Which sources an operator before the join acts on. @param {number} place @returns {Bound} */
export function actsOn(place) {
  function write() {
    const names = current().flatMap(({ name }, index) => (boxes[index].checked ? [name] : []));
    setValue(["pipeline", place, "sources"], names.length < boxes.length ? names : undefined);
  }
  const boxes = current().map(() => el("input", { type: "checkbox", onchange: write }));
  const names = boxes.map(() => el("span"));
  const element = el(
    "div",
    { className: "control acts-on", role: "group", ariaLabel: "Acts on", "data-path": `pipeline.${place}.sources` },
    "Acts on",
    ...boxes.map((box, index) => el("label", {}, box, names[index])),
    errorLine(),
  );
  return {
    element,
    sync() {
      const chosen = state.scenario.pipeline[place].sources;
      element.hidden = !chosen && place >= joinAt(state.scenario);
      element.classList.toggle("folded", !chosen);
      for (const [index, { name }] of current().entries()) {
        boxes[index].checked = chosen?.includes(name) ?? true;
        names[index].textContent = name;
      }
    },
  };
}
