// Reading and changing a scenario document. Changes make a new document, and share what they do not touch.
import { config } from "./config.js";

/** @param {unknown} value @returns {value is Json} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {any} document @param {Path} path */
export function valueAt(document, path) {
  return path.reduce((part, key) => part?.[key], document);
}

/**
 * `undefined` removes the field, and with it a `labels` that is left empty.
 * @param {any} document @param {Path} path @param {unknown} value @returns {any}
 */
export function withValue(document, [key, ...rest], value) {
  const inner = rest.length ? withValue(document?.[key], rest, value) : value;
  const copy = Array.isArray(document) ? [...document] : { ...document };
  if (inner === undefined || (key === "labels" && !Object.keys(inner).length)) delete copy[key];
  else copy[key] = inner;
  return copy;
}

/** The server leaves the labels out of the variants that it sends. @param {Scenario} original @param {Scenario} variant @returns {Scenario} */
export function withLabelsOf(original, variant) {
  return withValue(variant, ["data", "labels"], original.data.labels ?? undefined);
}

/** Equal as JSON, whatever the order of the keys. @param {any} a @param {any} b @returns {boolean} */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** @param {Json} scenario */
export function isTorch(scenario) {
  return scenario.framework === "pytorch";
}

/** The operators that this scenario's pipeline may hold. @param {Json} scenario */
export function operatorsOf(scenario) {
  return config.palette.operators[scenario.framework ?? "tf.data"];
}

/** The names of those that fit a PyTorch scenario's kind of dataset. @param {Json} scenario */
export function operatorsOfDataset(scenario) {
  const names = config.palette.operatorsOfDataset[scenario.loader?.dataset ?? "map"];
  return Array.isArray(names) ? names : [];
}

/** Whether cards can be built for it. Its values may still be wrong. @param {unknown} document */
export function isEditable(document) {
  if (!isObject(document) || !isObject(document.data)) return false;
  const operators = operatorsOf(document);
  const pipeline = document.pipeline ?? [];
  const known = (/** @type {unknown} */ each) => isObject(each) && Object.hasOwn(operators, each.op);
  const sampler = document.loader?.sampler;
  if (sampler && !Object.hasOwn(config.palette.samplers, sampler.kind)) return false;
  return isObject(operators) && Array.isArray(pipeline) && pipeline.length <= 200 && pipeline.every(known);
}

/** @param {Scenario} scenario @param {string} name @returns {Operator} */
export function newOperator(scenario, name) {
  const initial = operatorsOf(scenario)[name].controls.filter((control) => control.initial !== null);
  return { op: name, ...Object.fromEntries(initial.map((control) => [control.name, control.initial])) };
}
