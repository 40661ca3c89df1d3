// The Export menu. It offers only what belongs to the subject.
import { post, reason } from "../api.js";
import { $, openDialog } from "../dom.js";
import { state, subject, subscribe } from "../state.js";
import { doubtOf, hasPipeline, recordingName, runOf, scriptOf } from "../subject/kinds.js";
import { requestAbout } from "../subject/request.js";
import { numbered } from "../views/listing.js";
import { copyOnClick, download } from "./files.js";
import { hideNotice, showNotice } from "./notice.js";

const NOT_ALL_HERE = "The page does not hold all of this script. Run `shufflescope report` on its file.";

async function exportScript() {
  for (const selector of ["#script", "#export-error"]) $(selector).textContent = "";
  $("#save-script").toggleAttribute("disabled", true);
  openDialog("export");
  try {
    $("#script").replaceChildren(...numbered((await post("api/v1/export", state.scenario)).code));
    $("#save-script").toggleAttribute("disabled", false);
  } catch (error) {
    $("#export-error").textContent = reason(error);
  }
}

async function exportReport() {
  const [script, run] = [scriptOf(state), runOf(state)];
  const name = recordingName(run?.log);
  if (script ? !script.asked : doubtOf(state)) return showNotice("file", NOT_ALL_HERE);
  showNotice("file", "The report is being made…");
  try {
    const asked = script && { ...script.asked, code: script.text };
    const { html } = await post("ui/report", { ...(await requestAbout(subject())), name, script: asked });
    download("report.html", new Blob([html], { type: "text/html" }));
    hideNotice("file");
  } catch (error) {
    showNotice("file", `The report was not made. ${reason(error)}`);
  }
}

export function setUpExport() {
  $("#export-report").onclick = exportReport;
  $("#export-script").onclick = exportScript;
  $("#export-own").onclick = () => {
    const script = scriptOf(state);
    if (script) download(script.answer.file.replace(/.*[\\/]/, ""), new Blob([script.text]));
  };
  subscribe((change) => {
    if (change !== "view") /** @type {HTMLDialogElement} */ ($("#export-dialog")).close();
    $("#export-own").hidden = !scriptOf(state)?.applied.length;
    $("#export-script").hidden = !!runOf(state);
    $("#save").hidden = !hasPipeline(state);
  });
  copyOnClick($("#copy-script"), $("#script"));
  $("#save-script").onclick = () => download("order.py", new Blob([$("#script").textContent ?? ""]));
}
