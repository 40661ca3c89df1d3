// A subject as links and files store it: a scenario, and the rest among the fields of the view.
import { frameworkName, SHARED_FIELDS, same } from "../scenario.js";
import { hasPipeline, recordingName, runOf } from "./kinds.js";

/** @typedef {import("../state.js").Step} Step */

/** @param {Json} scenario @param {boolean} shared */
const fieldsOf = (scenario, shared) =>
  Object.fromEntries(Object.entries(scenario).filter(([name]) => SHARED_FIELDS.includes(name) === shared));

/** @param {Step} step @returns {{scenario: Scenario | undefined, fields: View}} */
export function toStored(step) {
  const [run, { scenario }] = [runOf(step), step];
  const fields = {
    log: run?.log,
    compare_log: run?.beside ? 1 : undefined,
    stored: run?.stored,
    doubt: step.source?.doubt,
  };
  if (!hasPipeline(step)) return { scenario: run?.labelled && { data: run.labelled, pipeline: [] }, fields };
  // The data may be large, so another framework's pipeline on the same data goes without it.
  const other = step.other.map((each) =>
    same(fieldsOf(each, true), fieldsOf(scenario, true)) ? fieldsOf(each, false) : each,
  );
  return { scenario, fields: { ...fields, other: other.length ? other : undefined } };
}

/** @param {Scenario} scenario @param {View} fields @returns {{step: Step, view: Look}} */
export function fromStored(scenario, { other = [], log, compare_log, stored, doubt, ...view }) {
  /** @type {Json[]} */
  const whole = other.map((each) => ({ pipeline: [], ...(each.data ? {} : fieldsOf(scenario, true)), ...each }));
  const kept = /** @type {Scenario[]} */ (whole).filter((each) => frameworkName(each) !== frameworkName(scenario));
  /** @type {Source} */
  let source = doubt ? { kind: "doubt", doubt } : null;
  if (log !== undefined) {
    const labelled = stored === "labels" && !compare_log ? scenario.data : undefined;
    source = { kind: recordingName(log) ? "recording" : "log", log, beside: !!compare_log, stored, labelled, doubt };
  }
  return { step: { scenario, source, other: kept }, view };
}
