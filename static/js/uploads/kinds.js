// What kind of file was dropped, by its name and its start.

const SCENARIO = /"pipeline"\s*:|"framework"\s*:|"data"\s*:\s*\{/;
const PYTHON = /^\s*(import \w|from [\w.]+ import |def \w+\()|^\s*\w+ = [\w.]+[.(]|"cell_type"/m;
const SIGNS_OF_A_LOG = /"streams"|tensor\(|array\(|^epoch \d|^\[rank\d|^\[ *\d+ +\d/i;

/** Those of a line's list, unless a comma after it shows it to be part of a longer one. @param {string} line */
function idsIn(line) {
  const list = line.trimEnd().endsWith(",") ? null : line.match(/\[ *\d+(?:[ ,]+\d+)+ *\]/);
  return list?.[0].match(/\d+/g)?.map(Number) ?? [];
}

/** @param {string} name @param {string} start */
export function kindOf(name, start) {
  if (start.startsWith("shufflescope recording ") || name.endsWith(".recording")) return "recording";
  if (/\.(py|ipynb)$/i.test(name)) return "code";
  if (/\.(csv|tsv|npy)$/i.test(name)) return "labels";
  if (/^\W*\{/.test(start) && SCENARIO.test(start.slice(0, 4000))) return "scenario";
  // A record of JSON Lines may hold any text, and lists of tokens.
  const lines = start.split("\n").filter((line) => !/^\s*\{"/.test(line) || line.includes('"streams"'));
  if (name.endsWith(".log") || lines.some((line) => SIGNS_OF_A_LOG.test(line))) return "log";
  // A single list is JSON, with a label for each row.
  const lists = lines.map(idsIn).filter((ids) => ids.length);
  const areOneHot = lists.every((ids) => ids.every((id) => id < 2));
  return lists.length > 1 && !areOneHot ? "log" : "labels";
}

/** Pasted text is a script unless it is plainly something else. @param {string} text */
export function kindOfPasted(text) {
  const kind = kindOf("", text.slice(0, 100_000));
  return kind === "scenario" || (kind === "log" && !PYTHON.test(text)) ? kind : "code";
}
