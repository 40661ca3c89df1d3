// A slider for each source's weight. The weights add up to 1, so the others give way in proportion.
import { el } from "../dom.js";
import { sourcesOf } from "../scenario.js";
import { state } from "../state.js";
import { slider } from "./slider.js";

const [STOPS, PARTS] = [100, 10_000];

/** Rounded, and still adding up to 1. @param {number[]} weights */
export function asShares(weights) {
  const sum = weights.reduce((a, b) => a + b, 0);
  const parts = weights.map((each) => Math.round(PARTS * (sum > 0 ? each / sum : 1 / weights.length)));
  parts[parts.indexOf(Math.max(...parts))] += PARTS - parts.reduce((a, b) => a + b, 0);
  return parts.map((each) => each / PARTS);
}

/** @param {number[]} shares @param {number} index @param {number} share */
function withShare(shares, index, share) {
  const others = asShares(shares.toSpliced(index, 1)).map((each) => each * (1 - share));
  return asShares(others.toSpliced(index, 0, share));
}

/** @param {ControlSpec} control @param {Path} path @param {import("./controls.js").Write} write
 * @returns {import("./controls.js").Inputs} */
export function weightInputs(control, path, write) {
  /** @type {number[]} */
  let shares = [];
  /** Those from before the drag, or the others would lose their proportions at 100%. @type {number[] | null} */
  let before = null;
  const lines = sourcesOf(state.scenario).map((_, index) => {
    /** @param {number} stop From 1. @param {boolean} finished */
    function move(stop, finished) {
      before ??= shares;
      const moved = withShare(before, index, (stop - 1) / STOPS);
      if (finished) before = null;
      write(moved, finished);
    }
    const range = slider([...path, index].join("-"), move, "each");
    range.input.addEventListener("blur", () => {
      before = null;
    });
    return { range, name: el("span"), share: el("span", { className: "aside" }) };
  });
  return {
    parts: lines.map(({ range, name, share }) => el("div", { className: "weight" }, name, range.input, share)),
    show(weights) {
      const sources = sourcesOf(state.scenario);
      shares = asShares(sources.map((_, index) => Number(weights ? weights[index] : 1) || 0));
      for (const [index, { range, name, share }] of lines.entries()) {
        range.show(Math.round(shares[index] * STOPS) + 1, STOPS + 1, []);
        name.textContent = name.title = sources[index].name;
        share.textContent = range.input.ariaValueText = `${Number((100 * shares[index]).toFixed(1))}%`;
        range.input.ariaLabel = `${control.label}: ${sources[index].name}`;
      }
    },
  };
}
