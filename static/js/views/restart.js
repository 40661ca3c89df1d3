// The three ways to restore a job, beside the job that never died.
import { $, $$, button, el } from "../dom.js";
import { canShow, offUnless } from "../prepared.js";
import { withValue } from "../scenario.js";
import { setValue, state, subscribe } from "../state.js";
import { letTheJobDie } from "./death.js";
import { drawPlot } from "./plot.js";
import { shareKey } from "./shared-key.js";

export function setUpRestart() {
  $("#let-it-die").onclick = letTheJobDie;
  subscribe(() => {
    $("#no-restart").hidden = !!state.scenario.restart;
    for (const part of $$("#restored, #under-restored")) part.hidden = !state.scenario.restart;
  });
}

/** @param {HTMLElement} element @param {Restored} side @param {boolean} isCurrent */
function describe(element, { title, restore, is_bad, said, listed, plot }, isCurrent) {
  const use = () => setValue(["restart", "restore"], restore);
  const off = offUnless(canShow(withValue(state.scenario, ["restart", "restore"], restore)));
  const offer = restore && plot && button("Use", use, { ...off, className: "small", "aria-label": `Use: ${title}` });
  const tone = !restore || !plot ? "" : is_bad ? "bad" : "good";
  element.setAttribute("aria-current", String(isCurrent));
  $(".about", element).replaceChildren(
    el(
      "div",
      { className: "row" },
      el("h2", {}, title),
      isCurrent ? el("strong", { className: "yours" }, "Yours") : offer,
    ),
    el("div", {}, el("p", { className: tone }, said), ...listed.map((line) => el("p", { title: line }, line))),
  );
}

/** @param {ViewAnswer} answer @param {Subject} about */
export function showRestart({ restored, name }, { scenario }) {
  const elements = $$("#restored > div");
  const drawn = (restored ?? []).map((side, index) => {
    describe(elements[index], side, side.restore === scenario.restart.restore);
    const frame = Object.assign($(".plot", elements[index]), { hidden: !side.plot });
    return side.plot && drawPlot(frame, side.plot, `${name}; ${side.title}`);
  });
  if (!drawn.length) return;
  shareKey($("#restored"), $("#under-restored .key"));
  const reduced = new Set(restored?.map(({ plot }) => plot?.reduced ?? ""));
  $("#under-restored p").textContent = [`Each shows epoch ${scenario.restart.epoch + 1}.`, ...reduced].join(" ");
  return Promise.all(drawn);
}
