// On a phone the cards lie far below the findings. While those are out of sight, a bar repeats the first, beside Undo.
import { $, $$ } from "../dom.js";
import { canUndo, subscribe, undo } from "../state.js";

function repeatFinding() {
  const [first] = $$("#findings li");
  $("#dock").dataset.tone = ["problem", "caution", "clear"].find((name) => first?.classList.contains(name)) ?? "";
  $("#dock-finding").replaceChildren(
    ...$$("#findings li:first-child > :is(svg, p:not(.why))").map((each) => each.cloneNode(true)),
  );
}

export function setUpDock() {
  $("#dock-undo").onclick = undo;
  $("#dock-finding").onclick = () => $("#findings").focus();
  subscribe(() => $("#dock-undo").setAttribute("aria-disabled", String(!canUndo())));
  addEventListener("refreshed", repeatFinding);
  const follow = new IntersectionObserver(
    (entries) =>
      $("#dock").classList.toggle(
        "wanted",
        entries.some((each) => each.intersectionRatio < 0.9 && each.boundingClientRect.top < 0),
      ),
    { threshold: [0, 0.9] },
  );
  follow.observe($("#findings"));
}
