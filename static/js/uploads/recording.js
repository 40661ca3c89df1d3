// A recording that is dropped or chosen, and whatever `shufflescope open` was given.
import { post, reason } from "../api.js";
import { config } from "../config.js";
import { keepRecording, openedFile } from "../subject/request.js";
import { showNotice } from "../shell/notice.js";
import { loadScenario, setView } from "../state.js";
import { showCodeInPage } from "./code.js";

/** @param {Blob} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {string} log @param {boolean} compared */
function show(log, compared) {
  setView({ log, compare_log: compared ? 1 : undefined, stored: undefined, zoom: undefined, epoch: undefined });
}

/** @param {File} file */
export async function openRecording(file) {
  try {
    await post("ui/recording", file);
    show(keepRecording(file.name, await base64Of(file)), false);
  } catch (error) {
    showNotice("file", `${file.name} was not opened. ${reason(error)}`);
  }
}

/** An address that has a state of its own, as after a reload, comes first. */
export async function showOpenedFile() {
  if (!config.opens_a_file || location.hash) return;
  const { name, scenario, code, recording } = await openedFile();
  if (code) showCodeInPage(code);
  if (scenario) loadScenario(scenario);
  if (recording) show(keepRecording(name, recording, 0), !!scenario);
}
