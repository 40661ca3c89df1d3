// The buttons that fix a finding. A pipeline's are fetched after its findings; a script's came with its verdict.
import { post } from "../api.js";
import { config } from "../config.js";
import { $, $$, announce, button } from "../dom.js";
import { lacksWeight, withAllWeighted } from "../editor/source-edits.js";
import { canShow, offUnless, prepared } from "../prepared.js";
import { withLabelsOf } from "../scenario.js";
import { setScenario, state } from "../state.js";
import { applyFix, canApply, changeScript } from "../subject/script.js";
import { showLine } from "../subject/script-panel.js";
import { problemsOf } from "./verdict.js";

const PAUSE_MS = 700; // in a drag or in typing, before fixes are looked for
let fetching = new AbortController();
let timer = 0;

/** @param {Scenario} scenario @param {boolean} isMoving */
export function lookForFixes(scenario, isMoving) {
  timer = setTimeout(fetchFixes, isMoving ? PAUSE_MS : 0, scenario);
}

/** They belong to a scenario that is gone. */
export function dropFixes() {
  clearTimeout(timer);
  fetching.abort();
  for (const slot of $$("#findings .fix")) slot.replaceChildren();
}

/** @param {ScriptSource} script @param {HTMLElement[]} items */
export function offerDiffs(script, items) {
  for (const [index, finding] of problemsOf(script.answer).entries()) {
    const { fix } = finding;
    const offer = fix
      ? button(`${fix.diff ? "Fix" : "Try"}: ${fix.label}`, () => changeScript(applyFix(script, fix)), {
          className: "primary",
          ...offUnless(canApply(script, fix)),
        })
      : button("Show the line", () => showLine(finding));
    offer.addEventListener("click", () => fix && $("#findings").focus({ preventScroll: true }));
    $(".fix", items[index]).replaceChildren(offer);
  }
}

/** @param {Scenario} scenario */
async function fetchFixes(scenario) {
  fetching = new AbortController();
  const { signal } = fetching;
  const slots = $$("#findings .fix");
  for (const slot of slots) slot.textContent = "Looking for a fix…";
  const fixes = await post("ui/fixes", { scenario }, { signal }).catch(() => null);
  if (signal.aborted) return;
  for (const slot of slots) {
    const code = slot.parentElement?.dataset.code ?? "";
    const found = fixes?.by_code[code];
    const { label = "", scenario: fixed = null, uncovers = [] } = found ?? {};
    const caveat = uncovers.length
      ? ` That brings out: ${uncovers.map((each) => config.finding_titles[each].toLowerCase()).join(", ")}.`
      : "";
    if (!fixes && prepared) slot.textContent = "A fix needs the live engine";
    else if (!fixes) slot.replaceChildren(button("Look for a fix", () => fetchFixes(scenario)));
    else if (fixed) slot.replaceChildren(fixButton("Fix", label, fixed), caveat);
    // A fix never changes weights, so this is only something to try.
    else if (code === "rows-missed" && lacksWeight(scenario))
      slot.replaceChildren(fixButton("Try", "A weight above 0", withAllWeighted(scenario)));
    else {
      slot.textContent = "No fix found";
      $(".why p", slot.parentElement ?? slot).append(` ${label}`);
    }
  }
  if (!fixes?.for_all?.scenario) return;
  const count = $$("#findings .problem").length;
  const forAll = fixButton(count === 2 ? "Fix both" : `Fix all ${count}`, fixes.for_all.label, fixes.for_all.scenario);
  forAll.classList.add("for-all");
  slots[0].prepend(forAll);
}

/** @param {string} what @param {string} label @param {Scenario} scenario */
function fixButton(what, label, scenario) {
  return button(`${what}: ${label}`, () => apply(label, scenario), {
    className: "primary",
    ...offUnless(canShow(withLabelsOf(state.scenario, scenario))),
  });
}

/** @param {string} label @param {Scenario} scenario */
function apply(label, scenario) {
  setScenario(withLabelsOf(state.scenario, scenario));
  announce(`Done: ${label}. Undo takes it back.`);
  $("#findings").focus({ preventScroll: true });
}
