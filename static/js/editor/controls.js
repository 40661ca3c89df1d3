// One control for one field of the scenario, built from the field's description.
import { el, grouped, iconButton } from "../dom.js";
import { canShow, nearest, prepared, preparedValues } from "../prepared.js";
import { joinAt, operatorsOf, sourcesOf, valueAt, withValue } from "../scenario.js";
import { setValue, state } from "../state.js";
import { numberBox } from "./number-box.js";
import { slider } from "./slider.js";
import { weightInputs } from "./weights.js";

/** @typedef {{element: HTMLElement, sync: () => void}} Bound Something on the page that follows the scenario. */
/** @typedef {(value: unknown, finished?: boolean) => void} Write */
/** @typedef {{parts: HTMLElement[], show: (value: any) => void}} Inputs */

/** @type {Record<string, string>} */
const PYTHON = { null: "None", true: "True", false: "False" };

/** @param {ControlSpec} control @param {Path} parent @param {Write} [instead] For a change that brings others. @returns {Bound} */
export function bindControl(control, parent, instead) {
  const path = [...parent, control.name];
  const id = path.join("-");
  /** @type {Write} */
  const plain = (value, finished = true) =>
    setValue(path, value === control.default ? undefined : value, finished ? "done" : "live");
  /** @type {Write} */
  const snapping = (value, finished) => plain(heldNear(control, path, value), finished);
  const write = prepared && control.kind !== "variant" ? snapping : (instead ?? plain);
  const build = {
    flag: flagInput,
    choice: choiceInput,
    variant: choiceInput,
    number: numberInputs,
    weights: weightInputs,
  }[control.kind];
  const inputs = build(control, path, write);
  const element = el(
    "div",
    { className: control.more ? "control folded" : "control", "data-path": path.join(".") },
    el("label", { htmlFor: control.kind === "weights" ? `${id}-0` : id, title: control.help }, control.label),
    ...inputs.parts,
    el("p", { className: "help" }, control.help),
    el("p", { className: "error", id: `${id}-error`, role: "alert" }),
  );
  for (const input of element.querySelectorAll("input, select")) input.setAttribute("aria-describedby", `${id}-error`);

  function sync() {
    const stored = valueAt(state.scenario, path);
    const value = stored === undefined ? control.default : stored;
    if (value !== control.default) element.classList.remove("folded"); // nothing that matters may hide
    inputs.show(value);
  }
  return { element, sync };
}

/** Those of a page without a server. @param {ControlSpec} control @param {Path} path */
const heldValues = (control, path) => preparedValues(state.scenario, path).map((each) => each ?? control.default);

/** Numbers, and lists of them, have a distance. @param {ControlSpec} control @param {Path} path @param {any} wanted */
function heldNear(control, path, wanted) {
  /** @param {any} held */
  function distance(held) {
    if (held === wanted) return -1;
    if (held === null || wanted === null) return Number.MAX_VALUE;
    const [own, theirs] = [[held].flat(), [wanted].flat()];
    return own.reduce((sum, each, index) => sum + (Math.abs(each - theirs[index]) || 0), 0);
  }
  return nearest(heldValues(control, path), distance);
}

/** Where an arrow key leads. @param {ControlSpec} control @param {Path} path @param {number} from @param {number} way */
function stepped(control, path, from, way) {
  if (!prepared) return from + way;
  const beyond = heldValues(control, path).filter((each) => each !== null && (each - from) * way > 0);
  return nearest(beyond, (each) => Math.abs(each - from)) ?? from;
}

/** @param {ControlSpec} _control @param {Path} path @param {Write} write @returns {Inputs} */
function flagInput(_control, path, write) {
  const id = path.join("-");
  const input = el("input", { id, type: "checkbox", onchange: () => write(input.checked) });
  return { parts: [input], show: (value) => Object.assign(input, { checked: value === true }) };
}

/** @param {ControlSpec} control @param {Path} path @param {Write} write @returns {Inputs} */
function choiceInput(control, path, write) {
  const id = path.join("-");
  const options = control.choices.map((choice) =>
    el(
      "option",
      { value: PYTHON[String(choice)] ?? choice },
      control.choice_labels[String(choice)] ?? PYTHON[String(choice)] ?? String(choice),
    ),
  );
  const select = el("select", { id, onchange: () => write(control.choices[select.selectedIndex]) }, ...options);
  /** @param {unknown} value */
  function show(value) {
    select.selectedIndex = control.choices.indexOf(value);
    for (const [index, choice] of control.choices.entries())
      options[index].disabled = !canShow(
        withValue(state.scenario, path, choice === control.default ? undefined : choice),
      );
  }
  return { parts: [select], show };
}

/** @param {ControlSpec} control @param {Path} path @param {Write} write @returns {Inputs} */
function numberInputs(control, path, write) {
  const id = path.join("-");
  const box = numberBox(control, id, write, (from, way) => stepped(control, path, from, way));
  if (control.unit === "seed") {
    const roll = () => write(Math.floor(Math.random() * 10_000));
    return {
      parts: [iconButton("dice", `Roll a new ${control.label.toLowerCase()}`, roll), box.input],
      show: box.show,
    };
  }
  if (!control.slider) return { parts: [box.input], show: box.show };

  const ofData = path[0] === "data"; // a part of the data cannot be larger than it, as a buffer can
  const range = slider(id, write, prepared ? "given" : ofData && control.slider === "rows" ? "share" : "wide");
  const share = el("span", { className: "aside" });
  Object.assign(box.input, { id: `${id}-box`, ariaLabel: `${control.label} as a number` });
  return {
    parts: [share, box.input, range.input],
    show(value) {
      const { data, pipeline } = state.scenario;
      const ofFiles = pipeline
        .slice(Number(path[1]))
        .some((op) => operatorsOf(state.scenario)[op.op].reads_files && op.enabled !== false);
      const part = !ofData && data.split?.train;
      const isOfOne = path[0] === "pipeline" && Number(path[1]) < joinAt(state.scenario);
      const all =
        Number(part || reaching(ofFiles && !ofData ? "files" : "size", isOfOne && pipeline[Number(path[1])])) || 1;
      const rows = path[0] === "pipeline" ? Math.ceil(all / rowsPerItem(Number(path[1]))) : all;
      const whole = ofFiles && !ofData ? "the files" : part ? "training" : isOfOne ? "the largest" : "the data";
      const top = ofData ? Math.round(rows) : Math.max(2 * Math.round(rows), 20);
      const ofRows = control.slider === "rows";
      box.show(value);
      if (prepared) range.show(value, 0, heldValues(control, path));
      else range.show(value, ofRows ? top : Number(control.slider), ofRows ? [rows] : []);
      share.textContent = ofRows && value > 0 ? `${value > rows ? "all" : percent(value / rows)} of ${whole}` : "";
    },
  };
}

/** The rows or files of all the data, or of the largest source of an operator that comes before the join.
 * @param {"size" | "files"} field @param {Operator | false} operator */
function reaching(field, operator) {
  const sources = sourcesOf(state.scenario).filter(
    ({ name }) => !operator || (operator.sources?.includes(name) ?? true),
  );
  const counts = sources.map((each) => Number(each[field] ?? 1));
  if (!counts.length) return state.scenario.data[field];
  return operator ? Math.max(...counts) : counts.reduce((a, b) => a + b);
}

/** After a batch, an operator counts batches. @param {number} index Of the operator. */
function rowsPerItem(index) {
  const sizes = [];
  for (const each of state.scenario.pipeline.slice(0, index).filter(({ enabled }) => enabled !== false)) {
    const { batches_by, unbatches } = operatorsOf(state.scenario)[each.op];
    if (batches_by) sizes.push(Number(each[batches_by]) || 1);
    if (unbatches) sizes.pop();
  }
  return sizes.reduce((product, size) => product * size, 1);
}

/** @param {number} share */
function percent(share) {
  if (share > 0.99 && share < 1) return "over 99%";
  return `${share < 0.1 ? Number((share * 100).toPrecision(2)) : grouped(Math.round(share * 100))}%`;
}
