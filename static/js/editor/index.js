// The column of cards. It is rebuilt only when its shape changes, so that a slider survives its own drag.
import { $, $$ } from "../dom.js";
import { canChange, prepared } from "../prepared.js";
import { frameworkName, frameworkOf, hasGivenLabels, sourcesOf } from "../scenario.js";
import { state, subscribe } from "../state.js";
import { makeSortable } from "./drag.js";
import { setUpErrors } from "./errors.js";
import { replaceKeepingFocus } from "./focus.js";
import { loaderCard, loaderShape } from "./loader.js";
import { fittingOperators, moveOperator, operatorCard, operatorChoices } from "./operators.js";
import { dataCard, loopCard, restartCard } from "./settings.js";
import { offerSplit, splitCard } from "./split.js";

/** @typedef {import("./controls.js").Bound} Bound */

/** @type {Map<string, {shape: string, cards: Bound[]}>} */
const built = new Map();

/** @param {string} selector @param {unknown} outline What its cards depend on. @param {() => Bound[]} build */
function show(selector, outline, build) {
  const shape = JSON.stringify([frameworkName(state.scenario), sourcesOf(state.scenario).length, outline]);
  if (built.get(selector)?.shape !== shape) {
    const cards = build();
    built.set(selector, { shape, cards });
    replaceKeepingFocus(
      $(selector),
      cards.map((card) => card.element),
    );
  }
  for (const card of built.get(selector)?.cards ?? []) card.sync();
}

function switchOffDeadEnds() {
  for (const control of $$("#editor .control[data-path]")) {
    const isOff = !canChange(state.scenario, control.dataset.path?.split(".") ?? []);
    for (const input of $$("input, select", control)) input.toggleAttribute("disabled", isOff);
  }
}

export function setUpEditor() {
  makeSortable($("#pipeline"), moveOperator);
  setUpErrors();
  subscribe((change) => {
    if (change === "view") return;
    const { data, pipeline } = state.scenario;
    const { loader } = frameworkOf(state.scenario);
    show("#data", hasGivenLabels(state.scenario), () => [dataCard()]);
    show("#split", !!data.split, () => (data.split ? [splitCard()] : []));
    show(
      "#pipeline",
      pipeline.map(({ op }) => op),
      () => pipeline.map(operatorCard),
    );
    show("#loader", loaderShape(loader), () => (loader ? [loaderCard(loader)] : []));
    show("#add .choices", fittingOperators(), () => operatorChoices().map((element) => ({ element, sync() {} })));
    offerSplit();
    show("#training", null, () => [loopCard()]);
    show("#restart", !!state.scenario.restart, () => (state.scenario.restart ? [restartCard()] : []));
    if (prepared) switchOffDeadEnds();
  });
}
