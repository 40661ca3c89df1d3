// A script in the left column: its lines with their marks, its problems with their diffs, and what was fixed here.
import { $, $$, el } from "../dom.js";
import { detailsOf, diffBlock, problemsOf, wholeFile } from "../views/verdict.js";

/** @typedef {import("../views/verdict.js").Spot} Spot */

const MOST_LINES = 5000;
/** @type {ScriptSource | null} */
let listed = null;

/** The code cells of a notebook by their numbers, or a script as one cell that has none. @param {string} text */
function cellsOf(text) {
  /** @type {{cell_type: string, source: string | string[]}[] | undefined} */
  let cells;
  try {
    cells = JSON.parse(text).cells;
  } catch {
    // It is a script.
  }
  if (!Array.isArray(cells)) return [{ cell: null, code: text }];
  return cells.flatMap(({ cell_type, source }, index) =>
    cell_type === "code" ? { cell: index + 1, code: [source].flat().join("") } : [],
  );
}

/** @param {Spot} spot */
const keyOf = ({ cell, line }) => `${cell ?? 0}:${line}`;

/** @param {ScriptSource} script */
function list({ text, answer }) {
  const marks = new Map(answer.unchecked.map((note) => [keyOf(note), "unknown"]));
  for (const finding of problemsOf(answer)) marks.set(keyOf(finding), "problem");
  const rows = cellsOf(text).flatMap(({ cell, code }) => [
    ...(cell ? [el("div", { className: "cell" }, `Cell ${cell}`)] : []),
    ...code
      .trimEnd()
      .split(/\r\n|\r|\n/)
      .map((words, index) => {
        const key = keyOf({ cell, line: index + 1 });
        return el("div", { className: marks.get(key) ?? "", "data-line": index + 1, "data-key": key }, words);
      }),
  ]);
  const rest = rows.length > MOST_LINES && el("div", { className: "cell" }, "The rest is too long to show here.");
  $("#listing").replaceChildren(...rows.slice(0, MOST_LINES), rest || "");
  $("#code-verdict").replaceChildren(...detailsOf(answer, showLine));
}

/** @param {Spot} spot */
function goTo(spot) {
  const [listing, row] = [$("#listing"), $$(`#listing [data-key="${keyOf(spot)}"]`)[0]];
  for (const each of $$("#listing .current")) each.classList.remove("current");
  row?.classList.add("current");
  if (row) listing.scrollTop = row.offsetTop - listing.clientHeight / 2;
}

/** On a phone the listing is far down the page. @param {Spot} spot */
export function showLine(spot) {
  goTo(spot);
  $("#listing").scrollIntoView({ block: "nearest" });
}

/** @param {ScriptSource | null} script */
export function showScript(script) {
  $("#script-panel").hidden = !script;
  if (!script || script === listed) return;
  listed = script;
  list(script);
  const { answer, applied, text } = script;
  $("#applied").hidden = !applied.length;
  $("#applied div").replaceChildren(...applied.map(diffBlock), wholeFile([answer.file, text]));
  const first = [...problemsOf(answer), ...answer.unchecked][0];
  if (first) goTo(first);
}
