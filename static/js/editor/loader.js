// The loader's card, for a framework that has one. What cannot go with a new choice is set aside, and comes back with the old.
import {
  frameworkName,
  frameworkOf,
  meets,
  operatorsOf,
  sourcesOf,
  valueAt,
  variantName,
  withValue,
} from "../scenario.js";
import { setScenario, state } from "../state.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";
import { asShares } from "./weights.js";

/** Values by framework and field, and operators by framework. @type {Map<string, any>} */
const setAside = new Map();

/** @param {Scenario} scenario @param {ControlSpec} control @returns {Scenario} */
function fitField(scenario, { name, needs }) {
  const [path, key] = [["loader", name], `${frameworkName(scenario)} ${name}`];
  const value = valueAt(scenario, path);
  if (!meets(scenario, needs)) {
    if (value !== undefined) setAside.set(key, value);
    return withValue(scenario, path, undefined);
  }
  const fitted = setAside.has(key) ? withValue(scenario, path, setAside.get(key)) : scenario;
  setAside.delete(key);
  return fitted;
}

/** @param {Scenario} scenario @returns {Scenario} */
function fitOperators(scenario) {
  /** @param {Operator} operator */
  const fits = ({ op }) => meets(scenario, operatorsOf(scenario)[op].needs);
  const key = frameworkName(scenario);
  /** @type {Operator[]} */
  const all = [...scenario.pipeline, ...(setAside.get(key) ?? [])];
  setAside.set(
    key,
    all.filter((operator) => !fits(operator)),
  );
  return { ...scenario, pipeline: all.filter(fits) };
}

/** A model of this name, with equal weights if it has any. @param {Scenario} scenario @param {CardSpec} card @param {string} name */
function newVariant(scenario, { tag, controls }, name) {
  const weights = controls.filter(({ kind }) => kind === "weights");
  const equal = asShares(sourcesOf(scenario).map(() => 1));
  return { [tag]: name, ...Object.fromEntries(weights.map((each) => [each.name, equal])) };
}

/** Sets a field that others depend on. @param {Scenario} before @param {ControlSpec} control @param {any} chosen */
export function withChoice(before, control, chosen) {
  const [path, controls] = [["loader", control.name], frameworkOf(before).loader?.controls ?? []];
  const value = control.kind === "variant" && chosen ? newVariant(before, control.variants[chosen], chosen) : chosen;
  let scenario = withValue(before, path, value === control.default ? undefined : value);
  if (control.replaces && !value) scenario = withValue(scenario, ["loader", control.replaces], true);
  // A field with more needs may depend on one with fewer, so it comes later.
  const count = (/** @type {ControlSpec} */ { needs }) => Object.keys(needs).length;
  for (const other of controls.toSorted((a, b) => count(a) - count(b))) {
    if (other !== control && meets(before, other.needs) !== meets(scenario, other.needs))
      scenario = fitField(scenario, other);
  }
  return fitOperators(scenario);
}

/** @param {ControlSpec} control @param {unknown} value */
const choose = (control, value) => setScenario(withChoice(state.scenario, control, value));

/** A choice among models, and the controls of the one chosen. @param {ControlSpec} control */
function variantControls(control) {
  const path = ["loader", control.name];
  const value = valueAt(state.scenario, path);
  if (!value && !meets(state.scenario, control.needs)) return [];
  const chosen = control.variants[variantName(control, value)];
  const { tag } = Object.values(control.variants)[0];
  const fits = (/** @type {CardSpec} */ card) =>
    card === chosen || sourcesOf(state.scenario).length > 0 || card.controls.every(({ kind }) => kind !== "weights");
  const choices = [null, ...Object.keys(control.variants).filter((name) => fits(control.variants[name]))];
  const described = { ...control, name: tag, help: chosen?.help ?? control.help, choices };
  const chooser = bindControl(described, path, (name) => choose(control, name));
  chooser.element.dataset.path = path.join("."); // where the server's errors about the whole model point
  return [chooser, ...(chosen?.controls ?? []).map((each) => bindControl(each, path))];
}

/** What the card's controls depend on. @param {CardSpec | null} loader */
export function loaderShape(loader) {
  const variants = loader?.controls.filter(({ kind }) => kind === "variant") ?? [];
  return variants.map((each) => [
    meets(state.scenario, each.needs),
    variantName(each, state.scenario.loader?.[each.name]),
  ]);
}

/** @param {CardSpec} loader */
export function loaderCard(loader) {
  const needed = [...loader.controls, ...Object.values(operatorsOf(state.scenario))].flatMap(({ needs }) =>
    Object.keys(needs),
  );
  const controls = loader.controls.flatMap((control) => {
    if (control.kind === "variant") return variantControls(control);
    const reshapes = needed.includes(`loader.${control.name}`);
    return bindControl(control, ["loader"], reshapes ? (value) => choose(control, value) : undefined);
  });
  return card({ title: loader.title, path: ["loader"], help: loader.help }, controls);
}
