// The Buffer size pane: shows one plan after another, and applies the one that is clicked.
import { postInParts, reason } from "../api.js";
import { $, announce, button } from "../dom.js";
import { notDrawn } from "../figure/plotly.js";
import { canShow, offUnless } from "../prepared.js";
import { same, withLabelsOf } from "../scenario.js";
import { setScenario, state, subscribe } from "../state.js";
import { drawPlots } from "./plot.js";
import { showSegments } from "./segments.js";
import { shareKey } from "./shared-key.js";
import { table } from "./table.js";

const TABLE = "Table";
const OUTDATED = "The pipeline has changed since these plans were tried. Try again for the new one.";
const trainBox = /** @type {HTMLInputElement} */ ($("#sweep-train"));
/** @type {AbortController | null} */
let running = null;
/** @type {SweepAnswer | null} */
let latest = null;
/** The scenarios that the points speak for: the one swept, and those applied from it. @type {Scenario[]} */
let valid = [];
let isOutdated = false;
let status = "";
/** The setting whose plots were asked for, or the table. */
let chosen = "";

/** The name of the current pipeline, and of the one that was swept. */
let [current, swept] = ["", ""];

/** @param {string} name */
export function nameSweep(name) {
  current = name;
}

export function setUpSweep() {
  $("#sweep-start").onclick = () => (running ? running.abort() : sweep());
  trainBox.onchange = () => latest && sweep();
  addEventListener("themed", drawSweep);
  addEventListener("refreshed", drawSweep);
  subscribe(() => {
    if (!valid.length || isOutdated !== valid.some((each) => same(each, state.scenario))) return;
    isOutdated = !isOutdated;
    running?.abort();
    show();
  });
}

async function sweep() {
  const scenario = state.scenario;
  running = new AbortController();
  const { signal } = running;
  [valid, isOutdated, swept, latest, status] = [[scenario], false, current, null, "Measuring…"];
  try {
    show();
    for await (const answer of postInParts("ui/sweep", { scenario, train: trainBox.checked }, signal)) {
      signal.throwIfAborted();
      latest = answer;
      status = answer.verdict || `${answer.plans.length} of ${answer.total} plans measured…`;
      show();
    }
  } catch (error) {
    status = signal.aborted ? "Stopped. The points so far can still be applied." : reason(error);
  }
  running = null;
  show();
}

/** @param {number} index */
function apply(index) {
  if (!latest) return;
  valid.push(withLabelsOf(valid[0], latest.plans[index].scenario));
  setScenario(valid[valid.length - 1]);
  announce(`Applied ${latest.plans[index].cells[0]}.`);
}

function show() {
  const { total = 1, best = null, plans = [], columns = [] } = latest ?? {};
  trainBox.disabled = !!running;
  $("#sweep-start").textContent = running ? "Stop" : "Try buffer sizes";
  $("#sweep-status").textContent = isOutdated ? OUTDATED : status;
  $("#panel-sweep").classList.toggle("outdated", isOutdated);
  $("#sweep-results").inert = isOutdated; // a plan of the old pipeline would undo the change
  Object.assign($("#sweep-progress"), { hidden: !running, value: plans.length, max: total || 1 });
  const isHeld = (/** @type {number} */ index) => canShow(withLabelsOf(valid[0], plans[index].scenario));
  Object.assign($("#sweep-best"), {
    hidden: best === null || isOutdated || !isHeld(best),
    onclick: () => apply(best ?? 0),
  });
  const lines = plans.map(({ cells }, index) => [
    ...cells,
    button("Apply", () => apply(index), {
      ...offUnless(isHeld(index)),
      className: "small",
      "aria-label": `Apply ${cells[0]}`,
    }),
  ]);
  $("#sweep-plans").replaceChildren(table([...columns, "Use"], lines));
  drawSweep();
}

/** @param {string} choice */
function choose(choice) {
  chosen = choice;
  drawSweep();
}

function drawSweep() {
  const plots = latest?.plots ?? {};
  const choices = latest?.plans.length ? [...Object.keys(plots), TABLE] : [];
  const shown = choices.includes(chosen) ? chosen : choices[0];
  showSegments($("#sweep-shown"), Object.fromEntries(choices.map((each) => [each, each])), shown, choose);
  $("#sweep-shown").hidden = !choices.length;
  $("#sweep-plans").hidden = shown !== TABLE;
  $("#sweep-plots").hidden = !plots[shown];
  $("#sweep-hint").hidden = !plots[shown] || isOutdated;
  drawPlots("sweep", plots[shown] ?? {}, swept, ({ customdata }) => apply(customdata)).catch(notDrawn);
  shareKey($("#sweep-plots"), $("#sweep-key"));
}
