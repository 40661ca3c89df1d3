// The framework switch. It carries over what has a counterpart, and keeps the rest for the way back.
import { config } from "../config.js";
import { $, $$ } from "../dom.js";
import { isEditable, isTorch, withValue } from "../scenario.js";
import { loadScenario, state, subscribe } from "../state.js";
import { showSegments } from "../views/segments.js";

const LABELS = { "tf.data": "tf.data", pytorch: "PyTorch" };
const SHARED = ["data", "epochs", "replicas", "memory_budget"];

/** @param {Scenario} scenario @param {string} name */
const indexOf = (scenario, name) => scenario.pipeline.findIndex((each) => each.op === name && each.enabled !== false);

/** @param {Scenario} scenario @returns {number | null} */
function batchSize(scenario) {
  const { batch_size = 1 } = scenario.loader ?? {};
  return (isTorch(scenario) ? batch_size : null) ?? scenario.pipeline[indexOf(scenario, "batch")]?.batch_size ?? null;
}

/** @param {Scenario} scenario */
function shuffles(scenario) {
  const { shuffle, sampler, dataset = "map" } = scenario.loader ?? {};
  if (isTorch(scenario) && dataset === "map") return sampler ? sampler.shuffle !== false : shuffle === true;
  return shuffle !== false && indexOf(scenario, "shuffle") >= 0;
}

/** @param {Scenario} scenario @param {string} name */
function switchedOff(scenario, name) {
  return { ...scenario, pipeline: scenario.pipeline.map((op) => (op.op === name ? { ...op, enabled: false } : op)) };
}

/** @param {Scenario} scenario @param {number | null} size @returns {Scenario} */
function withBatchSize(scenario, size) {
  const index = indexOf(scenario, "batch");
  if (size && index >= 0 && !scenario.loader?.batch_size)
    return withValue(scenario, ["pipeline", index, "batch_size"], size);
  const unbatched = size ? scenario : switchedOff(scenario, "batch");
  if (isTorch(scenario)) return withValue(unbatched, ["loader", "batch_size"], size);
  return size ? { ...scenario, pipeline: [...scenario.pipeline, { op: "batch", batch_size: size }] } : unbatched;
}

/** @param {Scenario} scenario @param {boolean} on @param {number | undefined} seed @returns {Scenario} */
function withShuffle(scenario, on, seed) {
  const { sampler, dataset = "map", ...loader } = scenario.loader ?? {};
  if (!isTorch(scenario) || dataset === "datapipe") {
    if (!on) return switchedOff(scenario, "shuffle");
    const shuffle = { op: "shuffle", buffer_size: scenario.data.size, ...(isTorch(scenario) ? {} : { seed }) };
    const allowed = isTorch(scenario) ? withValue(scenario, ["loader", "shuffle"], undefined) : scenario;
    return { ...allowed, pipeline: [shuffle, ...scenario.pipeline] };
  }
  if (sampler?.kind === "distributed") return withValue(scenario, ["loader", "sampler", "shuffle"], on);
  return { ...scenario, pipeline: [], loader: { ...loader, shuffle: on } };
}

/** A plain start in the other framework. @param {Scenario} from @param {number | undefined} seed @returns {Json} */
function blank(from, seed) {
  const several = from.replicas > 1;
  if (isTorch(from)) return { framework: "tf.data", pipeline: several ? [{ op: "shard" }] : [] };
  const loader = several ? { sampler: { kind: "distributed" } } : { shuffle: false };
  return { framework: "pytorch", global_seed: seed, pipeline: [], loader };
}

function switchFramework() {
  const from = state.scenario;
  const { other } = state.view;
  const seed = from.global_seed ?? from.pipeline[indexOf(from, "shuffle")]?.seed ?? undefined;
  const kept = other?.pipeline && isEditable({ ...other, data: {} }) && isTorch(other) !== isTorch(from);
  let to = /** @type {Scenario} */ (kept ? other : blank(from, seed));
  for (const name of SHARED) to = withValue(to, [name], from[name]);
  if (shuffles(to) !== shuffles(from)) to = withShuffle(to, shuffles(from), seed);
  if (batchSize(to) !== batchSize(from)) to = withBatchSize(to, batchSize(from));
  loadScenario(to, { other: withValue(from, ["data"], undefined) });
}

export function setUpFrameworks() {
  const current = () => (isTorch(state.scenario) ? "pytorch" : "tf.data");
  subscribe(() => {
    showSegments($("#framework"), LABELS, current(), (chosen) => chosen !== current() && switchFramework());
    for (const [index, name] of Object.keys(LABELS).entries())
      $$("#framework button")[index].title = config.modelled[name];
  });
}
