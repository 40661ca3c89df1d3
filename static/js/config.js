// What the server put into the page: the palette, the examples and the colours.
import { $ } from "./dom.js";

/** @type {Config} */
export const config = JSON.parse($("#config").textContent ?? "");
