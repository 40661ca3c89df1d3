// Hands the server's answer to each view.
import { showBatches } from "./batches.js";
import { setUpCode, showCode } from "./code.js";
import { showDisplacement } from "./displacement.js";
import { setUpTabs, showTab } from "./tabs.js";

/** @type {Answer | null} */
let last = null;

export function setUpViews() {
  setUpCode();
  setUpTabs();
  addEventListener("themed", () => last && showViews(last));
}

/** @param {Answer} answer */
export async function showViews(answer) {
  last = answer;
  showCode(answer);
  await Promise.all([showBatches(answer), showDisplacement(answer), showTab(answer)]);
}
