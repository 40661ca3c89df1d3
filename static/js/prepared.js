// Without a server, the page looks its answers up among those that the engine gave beforehand.
// One rule holds for its controls: each leads only to scenarios that the page holds, and is off if there is none.
import { config } from "./config.js";
import { frameworkName, isObject, valueAt, withValue } from "./scenario.js";

export const prepared = config.prepared;
export const NEEDS_THE_ENGINE = "That was not worked out beforehand, and needs the live engine.";

/** Its keys in order, and none for what says nothing. @param {unknown} value @returns {unknown} */
function canonical(value) {
  if (Array.isArray(value)) return value.map(canonical);
  if (!isObject(value)) return value;
  const entries = Object.keys(value)
    .sort()
    .map((name) => [name, canonical(value[name])]);
  return Object.fromEntries(
    entries.filter(([, each]) => each != null && !(isObject(each) && !Object.keys(each).length)),
  );
}

/** @param {Json | null | undefined} scenario */
function keyOf(scenario) {
  if (!scenario) return "";
  const labels = scenario.data.labels?.classes ? scenario.data.labels : !!scenario.data.labels;
  const whole = { ...scenario, version: 1, framework: frameworkName(scenario), data: { ...scenario.data, labels } };
  return JSON.stringify(canonical(whole));
}

const states = new Map(prepared?.states.map((each) => [keyOf(each.scenario), each]));

/** Whether the page can show it. With a server, it always can. @param {Json} scenario */
export const canShow = (scenario) => !prepared || states.has(keyOf(scenario));

/** For a button that leads to a scenario. @param {boolean} isHeld */
export const offUnless = (isHeld) => (isHeld ? {} : { disabled: true, title: NEEDS_THE_ENGINE });

/** Those to which one field of a scenario can be set. @param {Json} scenario @param {Path} path @returns {any[]} */
export function preparedValues(scenario, path) {
  const values = (prepared?.states ?? []).map((each) => valueAt(each.scenario, path));
  const distinct = new Map(values.map((value) => [JSON.stringify(canonical(value)), value]));
  return [...distinct.values()].filter((value) => canShow(withValue(scenario, path, value)));
}

/** Whether a control of this field has anywhere to go. @param {Json} scenario @param {Path} path */
export const canChange = (scenario, path) => !prepared || preparedValues(scenario, path).length > +canShow(scenario);

/** @template T @param {T[]} choices @param {(choice: T) => number} distance @returns {T | undefined} */
export const nearest = (choices, distance) => choices.toSorted((a, b) => distance(a) - distance(b))[0];

/** Undefined if there is none. @param {string} route @param {Json} request */
export function preparedAnswer(route, request) {
  if (route === "api/v1/import") return prepared?.readings[request.code];
  const state = states.get(keyOf(route === "api/v1/simulate" ? request : request.scenario));
  if (!state || request.pinned || request.train) return undefined;
  const width = nearest(Object.keys(state.views), (each) => Math.abs(Number(each) - (request.size?.[0] ?? 0)));
  if (route === "ui/view" || route === "api/v1/simulate") return state.views[width ?? ""];
  return state.answers[route === "ui/ids" ? `${route} ${request.code}` : route];
}
