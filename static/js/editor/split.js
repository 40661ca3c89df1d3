// The split of the stored rows: its card and the button that adds it. And how any split follows the number of rows.
import { config } from "../config.js";
import { $, announce, iconButton } from "../dom.js";
import { frameworkOf, joinAt, meets, operatorsOf, same, sourcesOf, valueAt, withValue } from "../scenario.js";
import { setScenario, setValue, state } from "../state.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";

/** @typedef {import("./controls.js").Bound} Bound */

const PATH = ["data", "split"];
const TRAINING_SHARE = 0.8;
/** The scenario whose split is being scaled, and the last result. Scaling each result in turn would pile up rounding. */
let scaling = /** @type {{from: Scenario, to: Scenario} | null} */ (null);

const trainingRows = () => Math.max(1, Math.floor(state.scenario.data.size * TRAINING_SHARE));

/** @param {Operator} operator */
const isSplit = ({ op }) => operatorsOf(state.scenario)[op].controls.some(({ name }) => name === "train");

/** Whether this is a split that counts rows, of which more reach it as the data grows. @param {Json[]} pipeline @param {number} index */
function cutsRows(pipeline, index) {
  const split = /** @type {Operator & Json} */ (pipeline[index]);
  if (!isSplit(split) || split.files) return false;
  const { before } = operatorsOf(state.scenario)[split.op];
  const changesCount = (/** @type {Json} */ each) =>
    "batch_size" in each || (Number.isInteger(each.count) && !before.includes(each.op));
  return !pipeline.slice(0, index).some((each) => each.enabled !== false && changesCount(each));
}

/** A new operator that splits rows starts with the same share as a new split of the data. @param {Operator[]} pipeline @param {number} index */
export function withTrainingShare(pipeline, index) {
  return cutsRows(pipeline, index) ? withValue(pipeline, [index, "train"], trainingRows()) : pipeline;
}

function addSplit() {
  const { pipeline, loader } = state.scenario;
  const batchSize = [...pipeline, loader].map((part) => part?.batch_size).findLast(Number.isInteger);
  setValue(PATH, { train: trainingRows(), ...(batchSize ? { validation_batch_size: batchSize } : {}) });
  $("#data-split-train").focus();
}

function removeSplit() {
  setValue(PATH, undefined);
  $("#add-split").focus();
  announce("The split was removed.");
}

export function offerSplit() {
  const { data, pipeline } = state.scenario;
  const isSplitAlready = !!data.split || pipeline.some((each) => each.enabled !== false && isSplit(each));
  const hidden = isSplitAlready || joinAt(state.scenario) >= 0 || frameworkOf(state.scenario).reads_shards;
  Object.assign($("#add-split"), { hidden, onclick: addSplit });
}

/** @returns {Bound} */
export function splitCard() {
  const { title, help, controls } = config.palette.split;
  const bound = controls.map((control) => {
    const { element, sync } = bindControl(control, PATH);
    return {
      element,
      sync() {
        sync();
        const isSet = Number.isInteger(valueAt(state.scenario, [...PATH, control.name]));
        element.hidden = !isSet && !meets(state.scenario, control.needs);
      },
    };
  });
  const made = card({ title, path: PATH, help, after: [iconButton("close", "Remove the split", removeSplit)] }, bound);
  made.element.classList.add("split");
  return made;
}

/** With another number of rows. A split keeps its shares. @param {Scenario} scenario @param {unknown} size @returns {Scenario} */
export function withSize(scenario, size) {
  const { data, pipeline } = scenario;
  let sized = withValue(scenario, ["data", "size"], size);
  if (typeof size !== "number" || !(size > 0 && data.size > 0)) return sized;
  if (data.sources) sized = withValue(sized, ["data", "sources"], scaledSources(sourcesOf(scenario), size / data.size));
  const operators = pipeline.flatMap((_, index) => (cutsRows(pipeline, index) ? [["pipeline", index]] : []));
  for (const path of data.split ? [PATH] : operators)
    sized = withValue(sized, path, scaled(valueAt(scenario, path), size, data.size));
  return sized;
}

/** @type {import("./controls.js").Write} */
export function setSize(size, finished = true) {
  const from = scaling && same(scaling.to, state.scenario) ? scaling.from : state.scenario;
  scaling = { from, to: withSize(from, size) };
  setScenario(scaling.to, finished ? "done" : "live");
}

/** @param {{size: number}[]} sources @param {number} factor */
function scaledSources(sources, factor) {
  let end = 0;
  return sources.map((each) => {
    const start = end;
    end += each.size;
    return { ...each, size: Math.round(end * factor) - Math.round(start * factor) };
  });
}

/** The ends of the parts are scaled, not their lengths, so parts that touched still do. @param {Json} split @param {number} size @param {number} before */
function scaled(split, size, before) {
  const at = (/** @type {number} */ position) => Math.floor((position * size) / before);
  const start = split.train_start ?? 0;
  const validationStart = split.validation_start ?? start + split.train;
  /** @type {Json} */
  const fields = {
    train: Math.max(1, at(start + split.train) - at(start)),
    train_start: at(start),
    validation: at(validationStart + split.validation) - at(validationStart),
    validation_start: at(validationStart),
  };
  const given = Object.keys(fields).filter((name) => Number.isInteger(split[name]));
  return { ...split, ...Object.fromEntries(given.map((name) => [name, fields[name]])) };
}
