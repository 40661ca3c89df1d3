// The column of cards. It is rebuilt only when its shape changes, so that a slider survives its own drag.
import { $ } from "../dom.js";
import { isTorch } from "../scenario.js";
import { state, subscribe } from "../state.js";
import { makeSortable } from "./drag.js";
import { loaderCard } from "./loader.js";
import { moveOperator, operatorCard, operatorChoices } from "./operators.js";
import { dataCard, hasGivenLabels, loopCard } from "./settings.js";

/** @typedef {import("./controls.js").Bound} Bound */

/** @type {Map<string, {shape: string, cards: Bound[]}>} */
const built = new Map();

/** @param {string} selector @param {unknown} outline What its cards depend on. @param {() => Bound[]} build */
function show(selector, outline, build) {
  const shape = JSON.stringify([state.scenario.framework ?? "tf.data", outline]);
  if (built.get(selector)?.shape !== shape) {
    const cards = build();
    const focused = document.activeElement?.id;
    built.set(selector, { shape, cards });
    $(selector).replaceChildren(...cards.map((card) => card.element));
    if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  }
  for (const card of built.get(selector)?.cards ?? []) card.sync();
}

export function setUpEditor() {
  makeSortable($("#pipeline"), moveOperator);
  subscribe((change) => {
    if (change === "view") return;
    const { pipeline, loader } = state.scenario;
    show("#data", hasGivenLabels(), () => [dataCard()]);
    show(
      "#pipeline",
      pipeline.map(({ op }) => op),
      () => pipeline.map(operatorCard),
    );
    show("#loader", [loader?.dataset, loader?.sampler?.kind], () => (isTorch(state.scenario) ? [loaderCard()] : []));
    show("#add .choices", loader?.dataset, () => operatorChoices().map((element) => ({ element, sync() {} })));
    show("#loop", null, () => [loopCard()]);
  });
}
