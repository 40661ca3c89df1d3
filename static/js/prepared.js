// Without a server, the page looks its answers up among those that the engine gave beforehand.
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

/** Those to which one field of a scenario can be set. @param {Json} scenario @param {Path} path @returns {any[]} */
export function preparedValues(scenario, path) {
  const values = (prepared?.states ?? []).map((each) => valueAt(each.scenario, path));
  return [...new Set(values)].filter((value) => canShow(withValue(scenario, path, value)));
}

/** Undefined if there is none. @param {string} route @param {Json} request */
export function preparedAnswer(route, request) {
  if (route === "api/v1/import") return prepared?.readings[request.code];
  const state = states.get(keyOf(route === "api/v1/simulate" ? request : request.scenario));
  if (!state || request.pinned || request.train) return undefined;
  const distance = (/** @type {string} */ width) => Math.abs(Number(width) - (request.size?.[0] ?? 0));
  const [nearest] = Object.keys(state.views).sort((a, b) => distance(a) - distance(b));
  if (route === "ui/view" || route === "api/v1/simulate") return state.views[nearest];
  return state.answers[route === "ui/ids" ? `${route} ${request.code}` : route];
}
