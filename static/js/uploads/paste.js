// The Open dialog's box: a script, a log or a scenario, which the server reads as it is typed.
import { newestOnly, post, reason } from "../api.js";
import { $, el, grouped, openDialog } from "../dom.js";
import { parseWhole } from "../editor/numbers.js";
import { frameworkOf } from "../scenario.js";
import { openScenario, readScenario } from "../shell/files.js";
import { openSubject, state } from "../state.js";
import { readLog } from "../subject/request.js";
import { openScript } from "../subject/script.js";
import { verdictOf } from "../views/verdict.js";
import { kindOfPasted } from "./kinds.js";

/** @typedef {{summary: string, open?: () => unknown, script?: Imported}} Preview */

const PAUSE_MS = 250;
const text = /** @type {HTMLTextAreaElement} */ ($("#pasted"));
const [size, flags, encoding, beside] = ["size", "flags", "encoding", "beside"].map(
  (name) => /** @type {HTMLInputElement} */ ($(`#paste-${name} input`)),
);
const [kind, picker] = ["kind", "pick"].map((name) => /** @type {HTMLSelectElement} */ ($(`#paste-${name} select`)));
/** What the box was filled from. A notebook's JSON is not for editing, and a log's bytes may need another encoding.
 * @type {{name?: string, notebook?: string, log?: Blob, known?: Json, applied?: string[], pipeline?: string}} */
let origin = {};
let isKindChosen = false;
let timer = 0;

/** @param {import("../views/verdict.js").Spot} spot */
function selectLine({ cell, line }) {
  if (cell) return;
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + Number(line > 1);
  text.focus();
  text.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  text.scrollTop = ((line - 3) / lines.length) * text.scrollHeight;
}

function numberLines() {
  const count = text.value.split("\n").length;
  $("#pasted-lines").textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
  $("#pasted-lines").scrollTop = text.scrollTop;
}

/** As a shell would split them. @param {string} line */
function wordsOf(line) {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** @param {Scenario} scenario */
function inShort(scenario) {
  const { loader } = frameworkOf(scenario);
  const steps = [...scenario.pipeline.map(({ op }) => op), ...(loader ? [loader.title] : [])];
  return [`${grouped(scenario.data.size)} rows`, ...steps].join(" → ");
}

/** @type {Record<string, (content: string) => Promise<Preview>>} */
const READERS = {
  async code(code) {
    const args = flags.value.trim() ? wordsOf(flags.value) : null;
    const pipeline = picker.value || origin.pipeline || null;
    const plain = { file: origin.name, size: parseWhole(size.value), pipeline, args };
    const alone = await post("api/v1/import", { code, ...plain });
    // Labels bring a size, which would overrule that of an edited script.
    const fits = !origin.known?.labels || alone.needs_size || alone.scenario?.data.size === origin.known.size;
    const known = fits ? origin.known : undefined;
    const asked = { ...plain, ...known };
    const answer = known ? await post("api/v1/import", { code, ...asked }) : alone;
    if (!answer.scenario) return { summary: "Too little was followed to show an order.", script: answer };
    const kept = known?.labels ? ", with your labels" : known ? `, said to be ${known.stored}` : "";
    const summary = inShort(answer.scenario) + (fits ? kept : ". Your labels no longer fit, and are left out.");
    return { summary, open: () => openScript({ text: code, asked, answer }, origin.applied), script: answer };
  },
  async log(content) {
    const log = await readLog(origin.log ?? new Blob([content]), origin.log && encoding.value.trim());
    if (origin.log) text.value = log.text;
    return { summary: log.read, open: () => openLog(log.text, beside.checked) };
  },
  async scenario(content) {
    const file = new File([content], "The scenario");
    return { summary: inShort((await readScenario(file)).scenario), open: () => openScenario(file) };
  },
};

/** @param {string} log @param {boolean} isBeside */
const openLog = (log, isBeside) =>
  openSubject(state.scenario, { kind: "log", log, beside: isBeside, doubt: state.source?.doubt });

/** @param {Preview | null} preview @param {string} error */
function show(preview, error = "") {
  const [script, content] = [preview?.script, origin.notebook ?? text.value];
  const [isCode, isLog] = [kind.value === "code", kind.value === "log"];
  if (script)
    picker.replaceChildren(
      ...script.pipelines.map((name) => el("option", { selected: name === script.pipeline }, name)),
    );
  const shown = {
    kind: !!(content.trim() || origin.log),
    size: isCode && !origin.known?.labels && !!(script?.needs_size || size.value),
    flags: isCode && (!!flags.value || /argparse|absl|click|fire|typer|argv/.test(content)),
    pick: isCode && picker.length > 1,
    encoding: isLog && !!origin.log,
    beside: isLog,
    notes: !!script,
  };
  for (const [name, isShown] of Object.entries(shown)) $(`#paste-${name}`).hidden = !isShown;
  $("#paste-error").textContent = error;
  $("#paste-notes").replaceChildren(...(script ? verdictOf(script, selectLine) : []));
  $("#paste-found").textContent = preview?.summary ?? "";
  $("#paste-use").toggleAttribute("disabled", !preview?.open);
  $("#paste-use").onclick = () => {
    text.closest("dialog")?.close();
    preview?.open?.();
  };
  numberLines();
}

const read = newestOnly(async () => {
  const [content, own] = [origin.notebook ?? text.value, timer];
  if (!isKindChosen) kind.value = kindOfPasted(content);
  if (!content.trim() && !origin.log) return show(null);
  if (kind.value === "code" && size.value.trim() && parseWhole(size.value) === null)
    return show(null, "The rows need a whole number, such as 1000, 1,000 or 10k.");
  const preview = await READERS[kind.value](content).catch(reason);
  if (own !== timer) return; // it has changed meanwhile
  if (typeof preview === "string") show(null, preview);
  else show(preview);
});

function readSoon() {
  $("#paste-use").toggleAttribute("disabled", true);
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_MS);
}

/** Opens the dialog. Nothing of what it last held stays. @param {string} content @param {string} as @param {typeof origin} from */
function fill(content, as, from = {}) {
  const isNotebook = !!from.name?.endsWith(".ipynb");
  origin = { ...from, notebook: isNotebook ? content : undefined };
  text.value = isNotebook ? "" : content;
  text.placeholder = isNotebook
    ? `${from.name} is open. Type or paste here to read other code.`
    : (text.dataset.sample ?? "");
  [isKindChosen, kind.value, size.value, flags.value, beside.checked] = [!!as, as || "code", "", "", false];
  picker.replaceChildren();
  show(null);
  if (!$("#open-dialog").hasAttribute("open")) openDialog("open");
  readSoon();
}

/** @param {File} file */
export const openCodeFile = async (file) => fill(await file.text(), "code", { name: file.name });

/** The last log that came as a file, and its text. @type {[Blob, string] | undefined} */
let lastLog;

/** One that cannot be read goes into the box, where the error names its line. @param {File} file */
export async function openLogFile(file) {
  try {
    lastLog = [file, (await readLog(file)).text];
    text.closest("dialog")?.close();
    openLog(lastLog[1], false);
  } catch {
    fill(await file.slice(0, 200_000).text(), "log", { log: file });
  }
}

function editSubject() {
  const { source } = state;
  if (source?.kind === "log") {
    fill(source.log, "log", { log: lastLog?.[1] === source.log ? lastLog[0] : undefined });
    beside.checked = source.beside;
  }
  if (source?.kind !== "script") return;
  const { size: rows, args, labels, stored, pipeline } = source.asked ?? {};
  const known = labels ? { labels, size: rows } : stored ? { stored } : undefined;
  fill(source.text, "code", { name: source.answer.file, known, pipeline, applied: source.applied });
  size.value = labels ? "" : String(rows ?? "");
  flags.value = args?.map((/** @type {string} */ word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ") ?? "";
}

export function setUpPaste() {
  /** A draft that was not opened is still there. */
  let draft = "";
  $("#open").onclick = () => fill(draft, "");
  $("#paste-use").addEventListener("click", () => {
    draft = "";
  });
  $("#subject-edit").onclick = editSubject;
  text.onscroll = () => $("#pasted-lines").scrollTo(0, text.scrollTop);
  text.oninput = () => {
    origin = origin.notebook ? {} : { ...origin, log: undefined, pipeline: undefined };
    draft = text.value;
    picker.replaceChildren();
    numberLines();
    readSoon();
  };
  kind.addEventListener("input", () => {
    isKindChosen = true;
  });
  for (const input of [kind, size, flags, picker, encoding, beside]) input.addEventListener("input", readSoon);
}
