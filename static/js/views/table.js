// A plain table, whose lines are headed by their first cells.
import { el } from "../dom.js";

/** @param {string[]} headings @param {(string | Node)[][]} lines */
export function table(headings, lines) {
  const head = el("tr", {}, ...headings.map((text) => el("th", { scope: "col" }, text)));
  const body = lines.map(([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, first), ...rest.map((cell) => el("td", {}, cell))),
  );
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...body));
}
