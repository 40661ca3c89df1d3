// Code with line numbers. The numbers are the style's, so a copy has none.
import { el } from "../dom.js";

/** @param {string} code */
export const numbered = (code) => code.split(/^/m).map((line, index) => el("span", { "data-line": index + 1 }, line));
