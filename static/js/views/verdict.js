// The verdict on a piece of code: its problems with their diffs, what was not followed, and what was assumed.
import { config } from "../config.js";
import { button, el, icon, iconButton } from "../dom.js";
import { copyOnClick, download } from "../shell/files.js";
import { doubtOf, scriptOf } from "../subject/kinds.js";

/** @typedef {{cell: number | null, line: number}} Spot */

/** @param {Spot} spot */
export const spotName = ({ cell, line }) => (cell ? `Cell ${cell}, line ${line}` : `Line ${line}`);

/** @param {Imported} answer */
export const problemsOf = (answer) => answer.findings.filter(({ severity }) => severity === "problem");

/** Not those that only need the data. @param {Imported} answer */
export function notFollowedIn({ questions, unchecked }) {
  const open = questions.filter(({ answer }) => answer === "not-checked").map(({ question }) => question);
  return unchecked.filter((each) => each.questions.some((question) => open.includes(question)));
}

/** @param {Spot} spot @param {(spot: Spot) => void} goTo */
export const spotButton = (spot, goTo) => button(spotName(spot), () => goTo(spot), { className: "small" });

/** @param {string} line */
function command(line) {
  // A line may break between its words, but not after the dashes of a flag.
  const text = el("code", {}, ...line.split(/(--\S*)/).map((part, index) => (index % 2 ? el("span", {}, part) : part)));
  const copy = iconButton("copy", `Copy ${line}`, () => {});
  copyOnClick(copy, text);
  return el("div", { className: "code" }, text, copy);
}

/** Each command gets a line of its own, which stands for the comma or full stop after it.
 * @param {string} words Commands stand between backticks. */
export function howToRecord(words) {
  const parts = words.split("`").map((part, index) => {
    const between = part.replace(/^[,.]/, "").trim();
    return index % 2 ? command(part) : between && el("p", {}, between);
  });
  return el("div", { className: "record hint" }, ...parts);
}

/** The answer's `notes` repeat what was not followed. @param {Imported} answer */
function assumptions({ notes, unchecked }) {
  return notes.filter(
    (note) =>
      !unchecked.some(({ line, reason, message }) => line === note.line && [reason, message].includes(note.message)),
  );
}

/** @param {Imported} answer */
function headline(answer) {
  const count = problemsOf(answer).length;
  const lacking = notFollowedIn(answer).length ? "not all was followed" : "it depends on how your rows are stored";
  const [name, title, text] = {
    problems: ["problem", `${count} problem${count > 1 ? "s" : ""}.`, ""],
    unknown: ["unknown", "Unknown.", `No problem is certain, but ${lacking}.`],
    sound: ["check", "Sound.", "All that decides the order was followed, and there is no problem."],
  }[answer.verdict];
  return el(
    "p",
    { className: `headline ${answer.verdict}` },
    icon(name),
    el("span", {}, el("strong", {}, title), ` ${text}`),
  );
}

/** The changed lines and those around them are in view, and all of it is copied. @param {string} diff */
export function diffBlock(diff) {
  const kinds = /** @type {Record<string, string>} */ ({ "+": "added", "-": "removed" });
  let next = 0; // the number of the next line of the file as it was
  const lines = diff.split(/^/m).map((line, index) => {
    const start = /^@@ -(\d+)/.exec(line)?.[1];
    const hidden = index < 2 || line[0] === "\\" || (!!start && index === 2);
    const number = hidden || start || line[0] === "+" ? "" : next++;
    next = start ? Number(start) : next;
    return el("span", { className: hidden ? "" : (kinds[line[0]] ?? ""), hidden, "data-line": number }, line);
  });
  const text = el("code", {}, ...lines);
  const copy = iconButton("copy", "Copy the diff", () => {});
  copyOnClick(copy, text);
  return el("div", { className: "code diff" }, el("pre", {}, text), copy);
}

/** @param {[string, string]} file Its name, and its text after the fix. */
export function wholeFile([name, text]) {
  const source = el("code", { hidden: true }, text);
  const copy = button("Copy the fixed file", () => {}, { className: "small" });
  copy.prepend(icon("copy"));
  copyOnClick(copy, source);
  const saved = name.replace(/.*[\\/]/, "");
  const save = button(`Save as ${saved}`, () => download(saved, new Blob([text])), { className: "small" });
  return el("p", { className: "whole", hidden: !!config.prepared?.subject?.is_excerpt }, copy, save, source);
}

/** @param {Imported} answer @param {(spot: Spot) => void} goTo */
export const verdictOf = (answer, goTo) => [headline(answer), ...detailsOf(answer, goTo)];

/** @param {Imported} answer @param {(spot: Spot) => void} goTo */
export function detailsOf(answer, goTo) {
  /** @param {string} className @param {Spot} spot @param {(Node | string | false)[]} content */
  const item = (className, spot, ...content) =>
    el("li", { className }, spotButton(spot, goTo), el("div", {}, ...content));

  const shown = new Set();
  const problems = problemsOf(answer).map((finding) => {
    const { code, message, fix } = finding;
    const diff = fix?.diff_of_cells ?? fix?.diff;
    const isNew = !!diff && !shown.has(diff);
    shown.add(diff);
    const advice = fix && el("p", {}, el("strong", {}, "Fix:"), ` ${fix.label}${diff && !isNew ? ", as above" : ""}.`);
    return item(
      "problem",
      finding,
      el("p", {}, el("strong", {}, `${config.finding_titles[code]}.`), ` ${message}`),
      advice ?? false,
      isNew && diffBlock(diff),
      ...(isNew ? Object.entries(fix?.files ?? {}).map(wholeFile) : []),
    );
  });
  const notFollowed = notFollowedIn(answer);
  const unchecked = answer.unchecked.map((note) => {
    const title = notFollowed.includes(note) ? "Not checked." : "Needs the data.";
    return item("unknown", note, el("strong", {}, title), ` ${note.reason}`);
  });
  const remarks = [...answer.findings.filter(({ severity }) => severity === "note"), ...assumptions(answer)];
  return [
    el("ul", { className: "notes" }, ...problems, ...unchecked),
    ...(answer.record ? [howToRecord(answer.record)] : []),
    el(
      "ul",
      { className: "notes hint", "aria-label": "Notes" },
      ...remarks.map((note) => item("", note, note.message)),
    ),
  ];
}

/** Whether the plots show only a part of what the code does. @param {Subject} about */
export function isPartial(about) {
  const script = scriptOf(about);
  return script ? notFollowedIn(script.answer).length > 0 : !!doubtOf(about);
}
