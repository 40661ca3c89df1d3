// What the server put into the page: the palette, the examples and the colours.
import { $ } from "./dom.js";

/** @type {Config} */
export const config = JSON.parse($("#config").textContent ?? "");

/** What the page shows when its address says nothing. @type {{scenario: Scenario, view: View}} */
export const opening = config.lesson ?? { scenario: config.examples[0].scenario, view: {} };
