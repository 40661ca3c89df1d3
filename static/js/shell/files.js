// Saving and opening scenario files, and the clipboard.
import { jsonOrNothing, savedView } from "../address.js";
import { post, Refused, reason } from "../api.js";
import { $, announce, el, icon } from "../dom.js";
import { isEditable, isObject } from "../scenario.js";
import { openSubject, setState, state, subscribe, viewThat } from "../state.js";
import { fromStored, toStored } from "../subject/stored.js";
import { hideNotice, showNotice } from "./notice.js";

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} words */
export function fileName(words) {
  return words
    .toLowerCase()
    .replace(/(\d),(?=\d)/g, "$1")
    .match(/\w+/g)
    ?.join("-")
    .slice(0, 150);
}

/** Make `button` copy the text of `source`. @param {HTMLElement} button @param {HTMLElement} source */
export function copyOnClick(button, source) {
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
    } catch {
      // Plain http on another host has no clipboard API.
      getSelection()?.selectAllChildren(source);
      const withHiddenParts = (/** @type {ClipboardEvent} */ event) => {
        event.clipboardData?.setData("text/plain", source.textContent ?? "");
        event.preventDefault();
      };
      addEventListener("copy", withHiddenParts, { once: true });
      if (!document.execCommand("copy")) return announce("Selected. Press Ctrl+C to copy.");
    }
    announce("Copied.");
    button.querySelector("svg")?.replaceWith(icon("check"));
    setTimeout(() => button.querySelector("svg")?.replaceWith(icon("copy")), 1200);
  };
}

export function saveScenario() {
  const { scenario, fields } = toStored(state);
  const view = { ...viewThat("shared"), ...fields };
  const isSet = Object.values(view).some((value) => value !== undefined);
  const text = JSON.stringify({ version: 1, data: { size: 1 }, ...scenario, view: isSet ? view : undefined }, null, 2);
  download("scenario.json", new Blob([text, "\n"], { type: "application/json" }));
}

/** A file with a wrong value opens as a link with one does, to be mended in place. @param {File} file */
export async function readScenario(file) {
  try {
    return await post("ui/read", file);
  } catch (error) {
    const document = error instanceof Refused && jsonOrNothing(await file.text());
    if (!isEditable(document) || (document.version ?? 1) !== 1) throw error;
    const { view, ...scenario } = document;
    return { scenario: { ...scenario, pipeline: scenario.pipeline ?? [] }, view: isObject(view) ? view : {} };
  }
}

/** @param {File} file */
export async function openScenario(file) {
  try {
    const { scenario, view } = await readScenario(file);
    if (!Object.keys(view).length) return openSubject(scenario);
    const saved = fromStored(scenario, savedView(view));
    setState(saved.step, { guess: state.view.guess, ...saved.view }, "opened");
  } catch (error) {
    showNotice("file", `${file.name} was not opened. ${reason(error)}`);
  }
}

/** Let the user choose a file. @param {(file: File) => unknown} use */
export function pickFile(use) {
  const input = /** @type {HTMLInputElement} */ ($("#file"));
  input.value = "";
  input.onchange = () => input.files?.length && use(input.files[0]);
  input.click();
}

export function setUpFiles() {
  $("#save").onclick = saveScenario;
  subscribe(() => hideNotice("file", "link"));
}
