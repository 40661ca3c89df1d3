// The Export menu. It offers only what belongs to the subject.
import { post, reason } from "../api.js";
import { $, openDialog } from "../dom.js";
import { state, subscribe } from "../state.js";
import { hasPipeline, runOf, scriptOf } from "../subject/kinds.js";
import { numbered } from "../views/listing.js";
import { copyOnClick, download } from "./files.js";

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

export function setUpExport() {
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
