// What settles a question that needs the data: labels, or the user's word on how the rows are stored.
import { $, announce, button, el } from "../dom.js";
import { state } from "../state.js";
import { runOf } from "../subject/kinds.js";
import { sayStored } from "../subject/labels.js";
import { pickLabels } from "../uploads/labels.js";

/** @param {"sorted" | "mixed"} stored */
function say(stored) {
  announce(`The rows are now taken to be ${sayStored(stored)}.`);
  $("#findings").focus({ preventScroll: true });
}

/** A real run's ids may span several loaders, or count rows as they came, so "sorted" would mean nothing there.
 * @param {"li" | "div"} tag */
export function askHowStored(tag) {
  return el(
    tag,
    { className: "stored" },
    el("span", {}, "How are your rows stored?"),
    button("Load labels", pickLabels),
    !runOf(state) && button("They are sorted", () => say("sorted")),
    button("They are mixed", () => say("mixed")),
  );
}
