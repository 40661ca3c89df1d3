// Labels from a file or a folder: the server reads them, and the page shows how, with each choice open to change.
import { post, reason } from "../api.js";
import { whileBusy } from "../busy.js";
import { $, $$, el, grouped, openDialog } from "../dom.js";
import { pickFile } from "../shell/files.js";
import { giveLabels } from "../subject/labels.js";
import { openLogFile } from "./paste.js";

const form = /** @type {HTMLFormElement} */ ($("#labels-choices"));
/** @param {string} name */
const field = (name) => /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));
const NUMBERS = /^\W*\d+(\W+\d+){2,}\W*$/; // such a row may as well be a batch
let newest = 0;

/** @param {string} name @param {string | number | null} value Null if this kind of file has no such choice. */
function showChoice(name, value) {
  field(name).value = String(value ?? "");
  /** @type {HTMLElement} */ (field(name).closest("label")).hidden = value === null;
}

/** @param {LabelPreview} preview */
function showPreview({ names, shown, rows, column, header, separator, encoding }) {
  field("column").replaceChildren(
    el("option", { value: "", disabled: true }, "Choose…"),
    ...names.map((name, index) => el("option", { value: index }, name)),
  );
  showChoice("column", names.length > 1 ? (column ?? "") : null);
  showChoice("header", header === null ? null : header ? "yes" : "no");
  showChoice("separator", separator);
  // As a hint only: a value would hide the other encodings in the field's list.
  field("encoding").setAttribute("placeholder", encoding ?? "");
  if (encoding === null) showChoice("encoding", null);
  $("#labels-as-log").hidden = !!header || !rows.some((cells) => NUMBERS.test(cells.join(" ")));
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const line = (tag, cells) =>
    el("tr", {}, ...cells.map((text, at) => el(tag, { className: shown[at] === column ? "chosen" : "" }, text)));
  const headings = shown.map((index) => (/^\d+$/.test(names[index]) && !header ? "Column " : "") + names[index]);
  const rest = names.length - shown.length;
  $("#labels-preview").replaceChildren(
    el(
      "table",
      {},
      el("caption", {}, `The first rows${rest ? `, without ${grouped(rest)} more columns` : ""}`),
      el("thead", {}, line("th", headings)),
      el("tbody", {}, ...rows.map((cells) => line("td", cells))),
    ),
  );
  // Sideways only, so that the dialog stays where it is.
  const [box, chosen] = [$("#labels-preview"), $$("#labels-preview th.chosen")[0]];
  box.scrollLeft = chosen ? chosen.offsetLeft + chosen.offsetWidth - box.clientWidth : 0;
}

/** @param {LoadedLabels} answer */
function showClasses({ largest, more_classes }) {
  $("#labels-classes").replaceChildren(
    ...largest.map(({ name, rows }) => el("li", {}, el("strong", {}, name), ` ${grouped(rows)}`)),
    ...(more_classes ? [el("li", { className: "hint" }, `and ${grouped(more_classes)} more`)] : []),
  );
}

/** @param {string} name @param {Promise<LoadedLabels>} request */
async function show(name, request) {
  const own = ++newest;
  $("#labels-read").textContent = `Reading ${name}…`;
  for (const part of $$("#labels-error, #labels-guess, #labels-classes")) part.replaceChildren();
  onDone("Done", null);
  const answer = await request.catch(reason);
  if (own !== newest) return;
  const data = typeof answer === "string" ? null : answer.data;
  $("#labels-read").textContent = `${name} was not loaded.`;
  $("#labels-error").textContent = typeof answer === "string" ? answer : answer.error;
  if (typeof answer === "string") return $("#labels-preview").replaceChildren();
  if (answer.preview) showPreview(answer.preview);
  if (!data) return;
  $("#labels-read").textContent = `${name}: ${answer.read}`;
  showClasses(answer);
  $("#labels-guess").textContent = answer.guess;
  if (answer.guess) onDone("Use these names", () => use(name, data));
  else if (!$("#labels-as-log").hidden) onDone("Use as labels", () => use(name, data));
  else use(name, data);
}

/** @param {string} words @param {(() => void) | null} action */
function onDone(words, action) {
  $("#labels-done").textContent = words;
  $("#labels-done").onclick = action;
}

/** @param {string} name @param {Json} data */
function use(name, data) {
  /** @param {unknown} error */
  function refuse(error) {
    $("#labels-read").textContent = `${name} was not loaded.`;
    $("#labels-error").textContent = reason(error);
    onDone("Done", null);
    if (!$("#labels-dialog").hasAttribute("open")) openDialog("labels");
  }
  whileBusy(giveLabels(data).catch(refuse));
}

export const pickLabels = () => pickFile(loadLabels);

/** @param {boolean} isFile */
function open(isFile) {
  form.hidden = !isFile;
  $("#labels-as-log").hidden = true;
  field("encoding").setAttribute("placeholder", "automatic");
  for (const name of ["column", "header"]) showChoice(name, null);
  for (const name of ["separator", "encoding"]) showChoice(name, "");
  $("#labels-preview").replaceChildren();
  /** @type {HTMLDialogElement} */ ($("#open-dialog")).close();
  openDialog("labels");
}

/** @param {File} file */
export function loadLabels(file) {
  /** Only what the user chose; the rest is told anew from the file. @type {Record<string, string>} */
  const query = {};
  const read = () => show(file.name, post("ui/labels", file, { query }));
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = (event) => {
    const { name, value } = /** @type {HTMLSelectElement} */ (event.target);
    if (name === "separator") delete query.column;
    query[name] = value.trim();
    read();
  };
  $("#labels-as-log").onclick = () => {
    form.closest("dialog")?.close();
    openLogFile(file);
  };
  open(true);
  read();
}

/** @param {string} name @param {Promise<string[]> | string[]} paths Within the folder. */
export function loadLabelFolder(name, paths) {
  open(false);
  show(
    name,
    Promise.resolve(paths).then((listed) => post("ui/label-folder", listed)),
  );
}
