// Code in: a script or a notebook, which the server reads as it is typed.
import { newestOnly, post, reason } from "../api.js";
import { $, $$, el, grouped, openDialog } from "../dom.js";
import { parseWhole } from "../editor/numbers.js";
import { keepCode, pastedCode } from "../pasted.js";
import { frameworkOf } from "../scenario.js";
import { pickFile } from "../shell/files.js";
import { showNotice } from "../shell/notice.js";
import { setScenario, state, viewThat } from "../state.js";
import { notFollowedIn, problemsOf, verdictOf } from "../views/verdict.js";
import { goTo } from "../subject/script-panel.js";

const PAUSE_MS = 250;
const text = /** @type {HTMLTextAreaElement} */ ($("#pasted"));
const size = /** @type {HTMLInputElement} */ ($("#paste-size input"));
const flags = /** @type {HTMLInputElement} */ ($("#paste-flags input"));
const keepLabels = /** @type {HTMLInputElement} */ ($("#paste-labels input"));
const picker = /** @type {HTMLSelectElement} */ ($("#paste-pick select"));
/** @type {import("../pasted.js").Pasted | null} */
let found = null;
/** The file that was opened. A notebook's JSON is not for editing, so the box only names it. */
let file = { name: "", notebook: "" };
let timer = 0;

/** @param {import("../views/verdict.js").Spot} spot */
function selectLine({ cell, line }) {
  if (cell) return;
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + Number(line > 1);
  text.focus();
  text.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  text.scrollTop = ((line - 3) / lines.length) * text.scrollHeight;
}

/** Those of a file, as against a number of sorted classes. */
function loadedLabels() {
  const { labels, size: rows } = state.scenario.data;
  return labels && !labels.classes ? { labels, size: rows } : null;
}

/** @param {import("../pasted.js").Pasted | null} read @param {string} error */
function show(read, error = "") {
  const { scenario = null, pipelines = [], pipeline = "", needs_size = false } = read?.answer ?? {};
  found = read;
  $("#paste-error").textContent = error;
  $("#paste-size").hidden = (!needs_size && !size.value) || (!!loadedLabels() && keepLabels.checked);
  $("#paste-flags").hidden = !flags.value && !/argparse|absl|click|fire|typer|argv/.test(file.notebook || text.value);
  if (read) picker.replaceChildren(...pipelines.map((name) => el("option", { selected: name === pipeline }, name)));
  $("#paste-pick").hidden = picker.length < 2;
  $("#paste-notes").hidden = !read;
  $("#paste-notes").replaceChildren(...(read ? verdictOf(read.answer, selectLine) : []));
  const loader = scenario && frameworkOf(scenario).loader;
  const steps = [...(scenario?.pipeline.map(({ op }) => op) ?? []), ...(loader ? [loader.title] : [])];
  const summary = scenario && [`${grouped(scenario.data.size)} rows`, ...steps].join(" → ");
  $("#paste-found").textContent = summary ?? (read ? "Too little was followed to show an order." : "");
  $("#paste-use").toggleAttribute("disabled", !scenario);
}

/** As a shell would split them. @param {string} line */
function wordsOf(line) {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const read = newestOnly(async () => {
  const [code, rows] = [file.notebook || text.value, parseWhole(size.value)];
  if (!code.trim()) return show(null);
  if (rows === null && size.value.trim())
    return show(null, "The rows need a whole number, such as 1000, 1,000 or 10k.");
  const asked = {
    file: file.name || undefined,
    size: rows,
    pipeline: picker.value || null,
    args: flags.value.trim() ? wordsOf(flags.value) : null,
    ...(keepLabels.checked && loadedLabels()),
  };
  try {
    show({ text: code, asked, answer: await post("api/v1/import", { code, ...asked }) });
  } catch (error) {
    show(null, reason(error));
  }
});

function readSoon() {
  $("#paste-use").toggleAttribute("disabled", true);
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_MS);
}

/** @param {string} code @param {string} name */
function fill(code, name) {
  const isNotebook = name.endsWith(".ipynb");
  file = { name, notebook: isNotebook ? code : "" };
  text.value = isNotebook ? "" : code;
  text.placeholder = isNotebook ? `${name} is open. Type or paste here to read other code.` : "";
  text.rows = isNotebook ? 2 : 11;
  picker.replaceChildren(); // its names were those of other code
}

/** @param {File} [opened] */
export async function pasteCode(opened) {
  const kept = pastedCode();
  if (opened) fill(await opened.text(), opened.name);
  else if (kept && !text.value && !file.notebook) fill(kept.text, kept.answer.file);
  const labels = loadedLabels();
  $("#paste-labels").hidden = !labels;
  $("#paste-labels span").textContent = `Keep the labels of the ${grouped(labels?.size ?? 0)} rows that are loaded`;
  if (!$("#paste-dialog").hasAttribute("open")) openDialog("paste");
  readSoon();
}

/** What was not followed goes into the view, and so stays through edits and in links.
 * @param {import("../pasted.js").Pasted} code */
export function showCodeInPage(code) {
  const { scenario } = code.answer;
  if (!scenario) return;
  const unchecked = notFollowedIn(code.answer);
  const beyond = problemsOf(code.answer).find((each) => !each.fix && !each.no_fix); // no scenario can hold it
  keepCode(code);
  setScenario(scenario, "done", {
    ...viewThat("lasts"),
    doubt: unchecked[0]?.reason ?? beyond?.message,
  });
  const first = [...problemsOf(code.answer), ...unchecked][0];
  if (first) goTo(first);
}

/** Judges the code in view anew, with more that is known of its data. @param {Json} known */
export async function readAgain(known) {
  const kept = pastedCode();
  if (!kept) return;
  const asked = { file: kept.answer.file, pipeline: kept.answer.pipeline, ...kept.asked, stored: null, ...known };
  try {
    showCodeInPage({ text: kept.text, asked, answer: await post("api/v1/import", { code: kept.text, ...asked }) });
  } catch (error) {
    showNotice("code", reason(error));
  }
}

function use() {
  $("#paste-use").closest("dialog")?.close();
  if (found) showCodeInPage(found);
}

export function setUpPaste() {
  for (const each of $$("#paste, #paste-too, #code-edit")) each.onclick = () => pasteCode();
  $("#code-again").onclick = () => {
    const kept = pastedCode();
    if (kept) showCodeInPage(kept);
  };
  $("#paste-open").onclick = () => pickFile(pasteCode);
  text.oninput = () => {
    if (file.notebook) fill(text.value, "");
    picker.replaceChildren();
    readSoon();
  };
  for (const input of [size, flags, keepLabels, picker]) input.oninput = readSoon;
  $("#paste-use").onclick = use;
}
