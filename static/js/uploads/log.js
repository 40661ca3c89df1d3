// A log of a real run. While there is one, the plots and findings are about it.
import { reason } from "../api.js";
import { $, el, grouped, openDialog } from "../dom.js";
import { loadedLog, loadLog, recordingName } from "../subject/request.js";
import { pickFile } from "../shell/files.js";
import { setView, state, subscribe } from "../state.js";

const text = /** @type {HTMLTextAreaElement} */ ($("#logged"));
const encoding = /** @type {HTMLInputElement} */ ($("#log-encoding"));
const compare = /** @type {HTMLInputElement} */ ($("#log-compare"));

/** @param {Blob} content */
async function showLog(content) {
  try {
    // Pasted text is sent as UTF-8.
    const answer = await loadLog(content, content instanceof File ? encoding.value.trim() : "");
    setView({
      log: answer.text,
      compare_log: compare.checked ? 1 : undefined,
      stored: undefined,
      zoom: undefined,
      epoch: undefined,
    });
    text.closest("dialog")?.close();
  } catch (error) {
    $("#log-error").textContent = reason(error);
  }
}

/** @param {File} [file] One that was dropped. */
export function openLog(file) {
  $("#log-error").textContent = "";
  openDialog("log");
  if (file) showLog(file);
}

function showLines() {
  const { lines = [], more_lines = 0 } = loadedLog() ?? {};
  const rows = lines.map(({ number, role, text }) =>
    el("tr", { "data-role": role }, el("td", {}, grouped(number)), el("td", {}, role), el("td", {}, text)),
  );
  $("#log-lines tbody").replaceChildren(...rows);
  $("#log-more-lines").textContent = more_lines ? `${grouped(more_lines)} more lines are not listed.` : "";
  openDialog("lines");
}

export function setUpLog() {
  $("#upload-log").onclick = () => openLog();
  $("#load-log").onclick = () => pickFile(showLog);
  $("#log-use").onclick = () => showLog(new Blob([text.value]));
  $("#close-log").onclick = () =>
    setView({ log: undefined, compare_log: undefined, stored: undefined, zoom: undefined });
  $("#compare-log").onclick = () => setView({ compare_log: state.view.compare_log ? undefined : 1, epoch: undefined });
  $("#show-lines").onclick = showLines;
  subscribe(() => {
    const name = recordingName(state.view.log);
    $("#log-name").textContent = name ? `${name}:` : "Your log.";
    $("#close-log").setAttribute("aria-label", name ? "Close the recording" : "Close the log");
    $("#compare-log").textContent = state.view.compare_log ? "Show it alone" : "Compare with the pipeline";
    const logged = state.view.log !== undefined;
    document.body.classList.toggle("logged", logged);
    $("#log-bar").hidden = !logged;
    $(".side").inert = logged && !state.view.compare_log;
  });
}

/** @param {ViewAnswer} answer */
export function showLogWords({ log }) {
  $("#log-words").textContent = [log?.words, ...(log?.notes ?? [])].join(" ");
  $("#show-lines").hidden = !!recordingName(state.view.log) || !loadedLog()?.lines.length;
  $("#log-bar").dataset.agrees = String(log?.agrees);
}
