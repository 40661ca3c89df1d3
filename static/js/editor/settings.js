// The cards before and after the operators: the data, and the training loop.
import { config } from "../config.js";
import { $, button, el, grouped, iconButton } from "../dom.js";
import { frameworkOf, hasGivenLabels, sourcesOf } from "../scenario.js";
import { setValue, state } from "../state.js";
import { pickLabels } from "../uploads/labels.js";
import { letTheJobDie } from "../views/death.js";
import { card } from "./card.js";
import { bindControl } from "./controls.js";
import { sourceControls } from "./source-cards.js";
import { setSize } from "./split.js";

/** @typedef {import("./controls.js").Bound} Bound */

const { palette } = config;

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
  const hasSources = sourcesOf(state.scenario).length > 0;
  const [size, ...rest] = palette.data.controls
    .filter(({ name }) => name !== "files" || !hasSources)
    .map((control) =>
      reads_shards && control.name === "files" ? { ...control, label: "Shards", more: false } : control,
    )
    .map((control) => bindControl(control, ["data"], control.name === "size" ? setSize : undefined));
  const load = button("Load your labels", pickLabels, { className: "small" });
  rest.push({ element: el("div", { className: "control folded" }, load), sync() {} });
  const rows = hasGivenLabels(state.scenario)
    ? [givenLabels()]
    : [...(hasSources ? [] : [size]), bindControl(palette.labels.controls[0], ["data", "labels"])];
  const controls = hasSources ? [...sourceControls(), ...rows, ...rest] : [...rows, ...rest, ...sourceControls()];
  return card({ title: "Data", path: ["data"], help: palette.data.help }, controls);
}

export function loopCard() {
  const help = "How the training loop reads the pipeline.";
  const die = el(
    "div",
    { className: "control folded" },
    button("Let the job die", letTheJobDie, { className: "small" }),
  );
  const controls = frameworkOf(state.scenario).loop.map((control) => bindControl(control, []));
  controls.push({ element: die, sync: () => die.toggleAttribute("hidden", !!state.scenario.restart) });
  return card({ title: "Training", path: [], help }, controls);
}

export function restartCard() {
  const { help, controls } = palette.restart;
  const remove = iconButton("close", "Remove the restart", () => {
    setValue(["restart"], undefined);
    $("#training .unfold").focus();
  });
  return card(
    { title: "The job dies", path: ["restart"], help, after: [remove] },
    controls.map((control) => bindControl(control, ["restart"])),
  );
}
