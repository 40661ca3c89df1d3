// The cards before and after the operators: the data, and the training loop.
import { config } from "../config.js";
import { button, el, grouped } from "../dom.js";
import { frameworkOf } from "../scenario.js";
import { setValue, state } from "../state.js";
import { pickLabels } from "../uploads/labels.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";
import { setSize } from "./split.js";

/** @typedef {import("./controls.js").Bound} Bound */

const { palette } = config;

export function hasGivenLabels() {
  const { values, packed } = state.scenario.data.labels ?? {};
  return !!(values ?? packed);
}

/** Labels that came with the scenario fix the number of rows. @returns {Bound} */
function givenLabels() {
  const text = el("span", { className: "spacer" });
  const remove = button("Remove labels", () => setValue(["data", "labels"], undefined), { className: "small" });
  return {
    element: el("div", { className: "control" }, text, remove),
    sync: () => text.replaceChildren(`${grouped(state.scenario.data.size)} labelled rows`),
  };
}

export function dataCard() {
  const { reads_shards } = frameworkOf(state.scenario);
  const [size, ...rest] = palette.data.controls
    .map((control) =>
      reads_shards && control.name === "files" ? { ...control, label: "Shards", more: false } : control,
    )
    .map((control) => bindControl(control, ["data"], control.name === "size" ? setSize : undefined));
  const load = button("Load your labels", pickLabels, { className: "small" });
  rest.push({ element: el("div", { className: "control folded" }, load), sync() {} });
  const rows = hasGivenLabels() ? [givenLabels()] : [size, bindControl(palette.labels.controls[0], ["data", "labels"])];
  return card({ title: "Data", path: ["data"], help: palette.data.help }, [...rows, ...rest]);
}

export function loopCard() {
  const help = "How the training loop reads the pipeline.";
  return card(
    { title: "Training", path: [], help },
    frameworkOf(state.scenario).loop.map((control) => bindControl(control, [])),
  );
}
