// The button of a lesson's step. On a phone, the pane that a step speaks of lies screens away from it.
import { $, $$ } from "../dom.js";
import { setView, state } from "../state.js";

const BUSY_PAGE = "body[data-state=busy]";
const BUSY_PANE = "[role=tabpanel][data-state=busy]:not([hidden])";
const pause = () => new Promise((resolve) => setTimeout(resolve, 30));

/** @param {string} name */
function buttonNamed(name) {
  const isIt = (/** @type {HTMLElement} */ each) =>
    [each.getAttribute("aria-label"), each.textContent?.trim()].includes(name) && each.offsetParent;
  const places = ["#lower [role=tabpanel] button:enabled", "button:enabled"];
  return places.flatMap((selector) => $$(selector)).find(isIt);
}

/** A pane may need a request of its own after the page's. Gives whether it is still the open one. @param {string} busy */
async function waitWhile(busy) {
  const { tab } = state.view;
  do await pause();
  while ($$(busy).length && state.view.tab === tab);
  return state.view.tab === tab;
}

/** The pane grows as its answers come, so it is kept in view until the user takes over. */
function followPane() {
  const observer = new ResizeObserver(() => $("#lower").scrollIntoView({ block: "nearest" }));
  const following = new AbortController();
  const stop = () => {
    observer.disconnect();
    following.abort();
  };
  observer.observe($("#lower"));
  for (const type of ["pointerdown", "wheel", "keydown"])
    addEventListener(type, stop, { capture: true, signal: following.signal });
}

/** @param {StepLook[]} looks */
export async function showMe(looks) {
  for (const { pane, button } of looks) {
    if (pane) setView({ tab: pane });
    if (!(await waitWhile(button ? `${BUSY_PAGE}, ${BUSY_PANE}` : BUSY_PAGE))) return;
    const target = button ? buttonNamed(button) : $(`#panel-${pane}`);
    if (!target) return;
    const isInPane = $("#lower").contains(target);
    if (isInPane) followPane();
    target.focus({ preventScroll: isInPane });
    if (button && target.getAttribute("aria-pressed") !== "true") target.click();
  }
}
