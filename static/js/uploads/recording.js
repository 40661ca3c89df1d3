// A recording that is dropped or chosen, and whatever `shufflescope open` was given.
import { post, reason } from "../api.js";
import { config } from "../config.js";
import { showNotice } from "../shell/notice.js";
import { openSubject, state } from "../state.js";
import { keepRecording, openedFile } from "../subject/request.js";
import { openScript } from "../subject/script.js";

/** @param {Blob} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** @param {string} log @param {Scenario | null} [beside] */
function show(log, beside) {
  const doubt = beside ? undefined : state.source?.doubt;
  openSubject(beside ?? state.scenario, { kind: "recording", log, beside: !!beside, doubt });
}

/** @param {File} file */
export async function openRecording(file) {
  try {
    const [base64] = await Promise.all([base64Of(file), post("ui/recording", file)]);
    show(keepRecording(file.name, base64));
  } catch (error) {
    showNotice("file", `${file.name} was not opened. ${reason(error)}`);
  }
}

/** An address that has a state of its own, as after a reload, comes first. */
export async function showOpenedFile() {
  if (!config.opens_a_file || location.hash) return;
  const { name, scenario, code, recording } = await openedFile();
  if (code) openScript({ ...code, asked: null });
  else if (recording) show(keepRecording(name, recording, 0), scenario);
  else if (scenario) openSubject(scenario);
}
