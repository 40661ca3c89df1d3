// A box for a whole number or a size. It is a text input: a browser's number input drops letters, and edits on the wheel.
import { el } from "../dom.js";
import { finishEdit } from "../state.js";
import { showTypingError } from "./errors.js";
import { bytesText, parseBytes, parseWhole } from "./numbers.js";

const TYPING_MS = 350;
const ARROWS = /** @type {Record<string, number>} */ ({ ArrowUp: 1, ArrowDown: -1 });

/** @param {ControlSpec} control @param {string} text */
function complaint({ label, unit }, text) {
  const wanted = unit === "bytes" ? "a size, such as 150 kB or 1.5 GB" : "a whole number, such as 1000, 1,000 or 10k";
  const shown = text.length > 20 ? `${text.slice(0, 20)}…` : text;
  return `${label} needs ${wanted}${text && `, not “${shown}”`}.`;
}

/** @param {ControlSpec} control @param {string} id @param {import("./controls.js").Write} write
 * @param {(from: number, way: number) => number} stepped Where an arrow key leads. */
export function numberBox(control, id, write, stepped) {
  const bytes = control.unit === "bytes";
  const input = el("input", {
    id,
    type: "text",
    placeholder: control.empty,
    autocomplete: "off",
    spellcheck: false,
    ...(bytes ? {} : { role: "spinbutton", inputMode: "numeric" }),
  });
  /** The value from before the typing began, and the one that the scenario holds now. @type {any} */
  let [settled, held] = [null, null];
  let writing = false;
  let timer = 0;

  /** @param {unknown} value @param {boolean} finished */
  function writeOwn(value, finished) {
    writing = true;
    write(value, finished);
    writing = false;
  }

  /** @param {boolean} finished */
  function read(finished) {
    clearTimeout(timer);
    if (!input.isConnected || !input.dataset.typed) return;
    const text = input.value.trim();
    const value = text ? (bytes ? parseBytes : parseWhole)(text) : null;
    if (value !== null || (!text && control.empty)) {
      showTypingError(input, "");
      return finished ? write(value) : writeOwn(value, false);
    }
    showTypingError(input, complaint(control, text));
    if (held !== settled) writeOwn(settled, true); // the 1 on the way to "1,5" was never meant
  }

  input.addEventListener("input", () => {
    input.dataset.typed = "yes";
    clearTimeout(timer);
    timer = setTimeout(read, TYPING_MS, false); // while someone types 5000, the plots should not go through 5 and 50
  });
  for (const type of ["change", "blur"]) input.addEventListener(type, () => read(true));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") read(true);
    if (event.key === "Escape" && input.dataset.typed) write(settled);
    const value = parseWhole(input.value || "0");
    if (bytes || !ARROWS[event.key] || value === null) return;
    event.preventDefault();
    write(stepped(value, ARROWS[event.key]), false);
  });
  input.addEventListener("blur", finishEdit);

  /** @param {any} value */
  function show(value) {
    held = value;
    if (writing) return;
    settled = value;
    delete input.dataset.typed;
    showTypingError(input, "");
    input.value = bytes && typeof value === "number" ? bytesText(value) : String(value ?? "");
  }
  return { input, show };
}
