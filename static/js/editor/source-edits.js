// Changing the data's sources, together with all that speaks of them: weights, operators' lists, and the join.
import {
  frameworkOf,
  meets,
  newOperator,
  operatorsOf,
  placeFor,
  sourcesOf,
  valueAt,
  variantName,
  withValue,
} from "../scenario.js";
import { withChoice } from "./loader.js";
import { withSize } from "./split.js";
import { asShares } from "./weights.js";

/** @typedef {ReturnType<typeof sourcesOf>} Sources */

const NEW_SHARE = 0.25; // of the rows that there are
const LEAST_SHARE = 0.01; // one stop of a weight's slider

/** @param {CardSpec} card */
const weightsOf = (card) => card.controls.find(({ kind }) => kind === "weights");

/** The loader's control that offers a sampler with weights, and that sampler's name. @param {Scenario} scenario */
function weighingSampler(scenario) {
  const offers = frameworkOf(scenario).loader?.controls.flatMap((control) =>
    Object.entries(control.variants).map(([name, card]) => ({ control, name, card })),
  );
  return offers?.find(({ card }) => weightsOf(card));
}

/** @param {Scenario} scenario @param {(weights: number[]) => number[]} change @returns {Scenario} */
function withWeights(scenario, change) {
  return weightPaths(scenario).reduce((changed, path) => {
    const weights = valueAt(changed, path);
    return Array.isArray(weights) ? withValue(changed, path, asShares(change(weights))) : changed;
  }, scenario);
}

/** Each source that has no weight gets its share of the rows. @param {Scenario} scenario */
export function withAllWeighted(scenario) {
  const ofRows = sourcesOf(scenario).map(({ size }) => Math.max(size / scenario.data.size, LEAST_SHARE));
  return withWeights(scenario, (weights) => {
    const left = weights.reduce((rest, each, index) => rest - (each ? 0 : ofRows[index]), 1);
    return asShares(weights).map((each, index) =>
      weights[index] ? each * Math.max(left, LEAST_SHARE) : ofRows[index],
    );
  });
}

/** @param {Scenario} scenario */
export const lacksWeight = (scenario) => weightPaths(scenario).some((path) => valueAt(scenario, path)?.includes(0));

/** Where its weights stand, or would. @param {Scenario} scenario @returns {Path[]} */
function weightPaths(scenario) {
  const sampler = weighingSampler(scenario);
  /** @type {[Path, CardSpec][]} */
  const owners = scenario.pipeline.map(({ op }, index) => [["pipeline", index], operatorsOf(scenario)[op]]);
  if (sampler && variantName(sampler.control, scenario.loader?.[sampler.control.name]) === sampler.name)
    owners.push([["loader", sampler.control.name], sampler.card]);
  return owners.flatMap(([owner, card]) => {
    const control = weightsOf(card);
    return control ? [[...owner, control.name]] : [];
  });
}

/** The data's size follows. @param {Scenario} scenario @param {Sources} sources @returns {Scenario} */
export function withSources(scenario, sources) {
  const size = sources.reduce((sum, each) => sum + each.size, 0);
  return withValue(withSize(scenario, size), ["data", "sources"], sources);
}

/** The framework's usual way to mix by weight, so that there is a slider to try. @param {Scenario} scenario */
function joined(scenario) {
  const [operators, sampler] = [operatorsOf(scenario), weighingSampler(scenario)];
  const join = Object.keys(operators).find((name) => operators[name].joins);
  if (scenario.data.split) return scenario;
  if (join)
    return {
      ...scenario,
      pipeline: scenario.pipeline.toSpliced(placeFor(scenario, join), 0, newOperator(scenario, join)),
    };
  const isFree = sampler && meets(scenario, sampler.control.needs) && !scenario.loader?.[sampler.control.name];
  return isFree ? withChoice(scenario, sampler.control, sampler.name) : scenario;
}

/** @param {Scenario} scenario @param {boolean} keepsSize Labels fix it, so the new source takes rows of the last. */
export function withAnotherSource(scenario, keepsSize) {
  const { size, files } = scenario.data;
  const old = sourcesOf(scenario).length ? sourcesOf(scenario) : [{ name: "A", size, ...(files && { files }) }];
  const last = old[old.length - 1];
  const names = Array.from({ length: old.length + 1 }, (_, index) =>
    index < 26 ? String.fromCharCode(65 + index) : `S${index + 1}`,
  );
  const name = names.find((each) => !old.some((source) => source.name === each)) ?? "";
  const added = { ...last, name, size: Math.ceil((keepsSize ? last.size : size) * NEW_SHARE) };
  if (added.files) added.files = Math.min(added.files, added.size);
  const kept = keepsSize ? old.with(-1, { ...last, size: last.size - added.size }) : old;
  const next = withSources(withValue(scenario, ["data", "files"], undefined), [...kept, added]);
  // Each starts with its share of the rows, so that none runs out early until a slider is moved.
  const share = added.size / (next.data.size - added.size);
  if (old.length > 1) return withWeights(next, (weights) => [...asShares(weights), share]);
  const mixed = joined(next);
  return weightPaths(mixed).reduce((changed, path) => withValue(changed, path, asShares([1, share])), mixed);
}

/** @param {Scenario} scenario @param {(names: string[]) => string[]} change An operator that is left with none goes. */
function withListsOfNames(scenario, change) {
  const pipeline = scenario.pipeline.map((each) => (each.sources ? { ...each, sources: change(each.sources) } : each));
  return { ...scenario, pipeline: pipeline.filter(({ sources }) => sources?.length !== 0) };
}

/** @param {Scenario} scenario @param {number} index @param {string} name @returns {Scenario} */
export function withName(scenario, index, name) {
  const old = sourcesOf(scenario)[index].name;
  const renamed = withValue(scenario, ["data", "sources", index, "name"], name);
  return withListsOfNames(renamed, (names) => names.map((each) => (each === old ? name : each)));
}

/** @param {Scenario} scenario @param {number} index @param {boolean} keepsSize Its rows then go to a neighbour. */
export function withoutSource(scenario, index, keepsSize) {
  const [gone, left] = [sourcesOf(scenario)[index], sourcesOf(scenario).toSpliced(index, 1)];
  const heir = Math.max(index - 1, 0);
  if (keepsSize && left.length) left[heir] = { ...left[heir], size: left[heir].size + gone.size };
  const next = withListsOfNames(withSources(scenario, left), (names) => names.filter((each) => each !== gone.name));
  return left.length > 1 ? withWeights(next, (weights) => weights.toSpliced(index, 1)) : asOneSource(next);
}

/** @param {Scenario} scenario @returns {Scenario} */
function asOneSource(scenario) {
  const data = withValue(scenario.data, ["sources"], undefined);
  const pipeline = scenario.pipeline.filter(({ op }) => !operatorsOf(scenario)[op].joins);
  /** @type {Scenario} */
  const next = {
    ...scenario,
    data: withValue(data, ["files"], sourcesOf(scenario)[0]?.files),
    pipeline: pipeline.map((each) => withValue(each, ["sources"], undefined)),
  };
  const sampler = weighingSampler(next);
  const weighs = sampler && variantName(sampler.control, next.loader?.[sampler.control.name]) === sampler.name;
  return weighs ? withChoice(next, sampler.control, null) : next;
}
