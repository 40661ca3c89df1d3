// The first stops of the Tab key, which lead past the toolbar. A link would take the address, which holds the state.
import { $$ } from "../dom.js";

export function setUpSkips() {
  for (const skip of $$("#skips button")) {
    const targets = () => (skip.getAttribute("value") ?? "").split(",").flatMap((selector) => $$(selector));
    skip.onclick = () =>
      targets()
        .find((each) => each.getClientRects().length)
        ?.focus();
  }
}
