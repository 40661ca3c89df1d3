// What kind of subject this is: a pipeline, a script or a real run.
import { same } from "../scenario.js";

/** @param {Subject} subject */
export const runOf = ({ source }) => (source?.kind === "log" || source?.kind === "recording" ? source : null);

/** The script, for as long as the cards are those that it gave. @param {Subject} subject */
export function scriptOf({ source, scenario }) {
  if (source?.kind !== "script") return null;
  return same({ ...source.answer.scenario, version: 1 }, { ...scenario, version: 1 }) ? source : null;
}

/** What the scenario lacks of the code that it came from. @param {Subject} subject */
export const doubtOf = (subject) => (runOf(subject) ? undefined : subject.source?.doubt);

/** Whether the scenario is part of it. A real run has none, unless it is held against one. @param {Subject} subject */
export const hasPipeline = (subject) => runOf(subject)?.beside ?? true;

/** @param {string | undefined} log */
export const recordingName = (log) => log?.match(/^recording \d+: (.*)$/)?.[1];
