// What users bring, through the Open dialog or dropped on the page.
import { $ } from "../dom.js";
import { openScenario, pickFile } from "../shell/files.js";
import { pathsIn, pickFolder } from "./folders.js";
import { kindOf } from "./kinds.js";
import { loadLabelFolder, loadLabels, pickLabels } from "./labels.js";
import { openCodeFile, openLogFile, setUpPaste } from "./paste.js";
import { openRecording } from "./recording.js";

const OPENERS = {
  recording: openRecording,
  code: openCodeFile,
  scenario: openScenario,
  log: openLogFile,
  labels: loadLabels,
};

const closeDialog = () => /** @type {HTMLDialogElement} */ ($("#open-dialog")).close();

/** @param {File} file */
async function take(file) {
  // Far enough to get past a framework's warnings. UTF-16 shows through.
  const start = (await file.slice(0, 100_000).text()).replaceAll("\0", "");
  closeDialog();
  OPENERS[kindOf(file.name, start)](file);
}

export function setUpUploads() {
  setUpPaste();
  $("#open-file").onclick = () => pickFile(take);
  $("#open-labels").onclick = pickLabels;
  $("#open-folder").onclick = () => pickFolder(loadLabelFolder);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    const entry = event.dataTransfer?.items[0]?.webkitGetAsEntry();
    if (entry?.isDirectory) loadLabelFolder(entry.name, pathsIn(entry));
    else take(file);
  });
}
