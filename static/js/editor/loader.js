// PyTorch's DataLoader card, with its sampler.
import { config } from "../config.js";
import { operatorsOfDataset, withValue } from "../scenario.js";
import { setScenario, setValue, state } from "../state.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";

const { loader: described, samplers } = config.palette;

/** The loader's `shuffle` while a sampler or an iterable dataset does not allow one. @type {unknown} */
let setAside;

/** The loader without its sampler. @param {boolean} mayShuffle */
function plainLoader(mayShuffle) {
  const { sampler, shuffle, ...kept } = state.scenario.loader ?? {};
  if (sampler) setAside = sampler.shuffle !== false;
  else if (kept.dataset !== "iterable") setAside = shuffle;
  return mayShuffle && setAside !== undefined ? { ...kept, shuffle: setAside } : kept;
}

/** What cannot go with the new kind of dataset is taken away; Undo brings it back. @param {unknown} dataset */
function chooseDataset(dataset) {
  const loader = { ...plainLoader(dataset !== "iterable"), dataset };
  const scenario = withValue(state.scenario, ["loader"], loader);
  const fitting = operatorsOfDataset(scenario);
  setScenario({ ...scenario, pipeline: state.scenario.pipeline.filter(({ op }) => fitting.includes(op)) });
}

/** A sampler takes the place of shuffle=True. @param {unknown} kind */
function chooseSampler(kind) {
  setValue(["loader"], kind ? { ...plainLoader(false), sampler: { kind } } : plainLoader(true));
}

function takesSampler() {
  const { dataset = "map", sampler } = state.scenario.loader ?? {};
  return dataset === "map" || !!sampler;
}

function samplerControls() {
  const kind = state.scenario.loader?.sampler?.kind;
  const help = samplers[kind]?.help ?? "What picks the rows of a map-style dataset.";
  const choices = [null, ...Object.keys(samplers)];
  const chooser = { ...described.controls[0], name: "kind", label: "Sampler", help, choices, default: null };
  const path = ["loader", "sampler"];
  const settings = (samplers[kind]?.controls ?? []).map((control) => bindControl(control, path));
  return [bindControl(chooser, path, chooseSampler), ...settings];
}

export function loaderCard() {
  const controls = described.controls.flatMap((control) => [
    bindControl(control, ["loader"], control.name === "dataset" ? chooseDataset : undefined),
    ...(control.name === "shuffle" && takesSampler() ? samplerControls() : []),
  ]);
  return card({ title: "DataLoader", path: ["loader"], help: described.help }, controls);
}
