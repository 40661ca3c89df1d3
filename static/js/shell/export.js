// Code out: the script for the real framework.
import { post, reason } from "../api.js";
import { $, $$, openDialog } from "../dom.js";
import { copyOnClick, download } from "../shell/files.js";
import { state } from "../state.js";

async function exportScript() {
  for (const selector of ["#script", "#export-error"]) $(selector).textContent = "";
  $("#save-script").toggleAttribute("disabled", true);
  openDialog("export");
  try {
    $("#script").textContent = (await post("api/v1/export", state.scenario)).code;
    $("#save-script").toggleAttribute("disabled", false);
  } catch (error) {
    $("#export-error").textContent = reason(error);
  }
}

export function setUpExport() {
  for (const each of $$("#export, #export-too")) each.onclick = exportScript;
  copyOnClick($("#copy-script"), $("#script"));
  $("#save-script").onclick = () => download("order.py", new Blob([$("#script").textContent ?? ""]));
}
