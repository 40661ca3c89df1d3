// What the server put into the page: the palette, the examples and the colours.
import { $ } from "./dom.js";

/** @type {Config} */
export const config = JSON.parse($("#config").textContent ?? "");

const first = config.prepared ? config.prepared.states[0].scenario : config.examples[0].scenario;

/** What the page shows when its address says nothing. A report of a real run has no scenario.
 * @type {{scenario: Scenario, view: View}} */
export const opening = config.lesson ?? {
  scenario: /** @type {Scenario} */ (first ?? { data: { size: 1 }, pipeline: [] }),
  view: {},
};
