// One key for small plots that stand side by side, where one for each would take their room.
import { $$ } from "../dom.js";

/** Call it once the plots have their words. @param {HTMLElement} plots @param {HTMLElement} key */
export function shareKey(plots, key) {
  const entries = new Map($$(".plot:not([hidden]) .key li", plots).map((each) => [each.textContent, each]));
  key.replaceChildren(...[...entries.values()].map((each) => each.cloneNode(true)));
}
