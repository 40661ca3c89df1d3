// Reading and changing a scenario document. Changes make a new document, and share what they do not touch.
import { config } from "./config.js";

/** What all frameworks share. The rest of a scenario is its framework's own. */
export const SHARED_FIELDS = ["data", "epochs", "memory_budget"];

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

/** @param {Json} scenario @returns {string} */
export function frameworkName(scenario) {
  return scenario.framework ?? config.palette.default;
}

/** @param {Json} scenario */
export function frameworkOf(scenario) {
  return config.palette.frameworks[frameworkName(scenario)];
}

/** The operators that this scenario's pipeline may hold. @param {Json} scenario */
export function operatorsOf(scenario) {
  return frameworkOf(scenario).operators;
}

/** Whether the loader's fields have the values that a control or an operator needs. @param {Json} scenario @param {ControlSpec["needs"]} needs */
export function meets(scenario, needs) {
  return Object.entries(needs).every(([dotted, allowed]) => {
    const path = dotted.split(".");
    const control = frameworkOf(scenario).loader?.controls.find(({ name }) => name === path.at(-1));
    return allowed.includes(valueAt(scenario, path) ?? control?.default);
  });
}

/** The name of the model that a variant control holds. @param {ControlSpec} control @param {Json | undefined} value */
export function variantName(control, value) {
  return value?.[Object.values(control.variants)[0].tag];
}

/** Whether cards can be built for it. Its values may still be wrong. @param {unknown} document */
export function isEditable(document) {
  if (!isObject(document) || !isObject(document.data)) return false;
  if (!Object.hasOwn(config.palette.frameworks, frameworkName(document))) return false;
  if (sourcesOf(document).length > 200 || !sourcesOf(document).every(isObject)) return false;
  const { operators, loader } = frameworkOf(document);
  const pipeline = document.pipeline ?? [];
  const known = (/** @type {unknown} */ each) =>
    isObject(each) && Object.hasOwn(operators, each.op) && Array.isArray(each.sources ?? []);
  /** @param {ControlSpec} control */
  const unknownVariant = (control) => {
    const value = document.loader?.[control.name];
    return control.kind === "variant" && value && !Object.hasOwn(control.variants, variantName(control, value));
  };
  if (loader?.controls.some(unknownVariant)) return false;
  return Array.isArray(pipeline) && pipeline.length <= 200 && pipeline.every(known);
}

/** @param {Scenario} scenario @param {string} name @returns {Operator} */
export function newOperator(scenario, name) {
  const initial = operatorsOf(scenario)[name].controls.filter((control) => control.initial !== null);
  return { op: name, ...Object.fromEntries(initial.map((control) => [control.name, control.initial])) };
}

/** @param {Json} scenario @returns {{name: string, size: number, files?: number}[]} */
export function sourcesOf({ data }) {
  return Array.isArray(data.sources) ? data.sources : [];
}

/** The place of the operator that joins the sources, or -1. @param {Scenario} scenario */
export function joinAt(scenario) {
  return scenario.pipeline.findIndex(({ op, enabled }) => enabled !== false && operatorsOf(scenario)[op].joins);
}

/** @param {Scenario} scenario @param {string} name Of an operator. @returns {number} Where a new one belongs. */
export function placeFor(scenario, name) {
  const { before } = operatorsOf(scenario)[name];
  return [...scenario.pipeline, null].findIndex((each) => !each || before.includes(each.op));
}

/** Labels from a file fix the number of rows. @param {Json} scenario */
export const hasGivenLabels = ({ data }) => !!(data.labels?.values ?? data.labels?.packed);
