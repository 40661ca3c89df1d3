// The buttons and keys for undo and redo.
import { $ } from "../dom.js";
import { canRedo, canUndo, redo, subscribe, undo } from "../state.js";

export function setUpUndo() {
  $("#undo").onclick = undo;
  $("#redo").onclick = redo;
  subscribe(() => {
    $("#undo").toggleAttribute("disabled", !canUndo());
    $("#redo").toggleAttribute("disabled", !canRedo());
  });
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const typing = document.activeElement?.matches("textarea, [type=number], [type=text]");
    if (!(event.ctrlKey || event.metaKey) || typing || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });
}
