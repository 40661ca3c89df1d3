// What users bring: code, labels, logs and recordings, through the menu or dropped on the page.
import { $ } from "../dom.js";
import { openScenario, pickFile } from "../shell/files.js";
import { pasteCode, setUpPaste } from "./code.js";
import { setUpExport } from "../shell/export.js";
import { pathsIn, pickFolder } from "./folders.js";
import { kindOf } from "./kinds.js";
import { loadLabelFolder, loadLabels } from "./labels.js";
import { openLog, setUpLog } from "./log.js";
import { openRecording } from "./recording.js";

const OPENERS = {
  recording: openRecording,
  code: pasteCode,
  scenario: openScenario,
  log: openLog,
  labels: loadLabels,
};

/** @param {File} file */
async function take(file) {
  // Far enough to get past a framework's warnings. UTF-16 shows through.
  const start = (await file.slice(0, 100_000).text()).replaceAll("\0", "");
  OPENERS[kindOf(file.name, start)](file);
}

export function setUpUploads() {
  setUpPaste();
  setUpExport();
  setUpLog();
  $("#upload-recording").onclick = () => pickFile(openRecording);
  $("#upload-labels").onclick = () => pickFile(loadLabels);
  $("#upload-folder").onclick = () => pickFolder(loadLabelFolder);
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
