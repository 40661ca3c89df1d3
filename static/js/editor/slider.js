// A native range input over whole numbers: linear for a short range or a share, logarithmic for a wide one.
import { el, grouped } from "../dom.js";
import { prepared } from "../prepared.js";
import { finishEdit } from "../state.js";

const LINEAR_UP_TO = 100;
const STOPS_PER_DECADE = 24;

/** The values at positions 1, 2, 3 and so on. @param {number} top @param {number[]} also */
function stopsUpTo(top, also) {
  const stops = Array.from({ length: top <= LINEAR_UP_TO ? top : 20 }, (_, index) => index + 1);
  for (let step = 32; top > LINEAR_UP_TO && 10 ** (step / STOPS_PER_DECADE) < top; step++) {
    stops.push(Number((10 ** (step / STOPS_PER_DECADE)).toPrecision(2)));
  }
  const powers = [32, 64, 128, 256, 512].filter((power) => power < top);
  const valid = also.filter((value) => Number.isSafeInteger(value) && value > 0);
  return [...new Set([...stops, ...powers, top, ...valid])].sort((a, b) => a - b);
}

/** Each hundredth of the whole. @param {number} top @param {number[]} also */
function sharesOf(top, also) {
  const stops = Array.from({ length: 100 }, (_, index) => Math.ceil((top * (index + 1)) / 100));
  return [...new Set([...stops, ...also.filter((value) => value > 0)])].sort((a, b) => a - b);
}

const STOPS = {
  wide: stopsUpTo,
  share: sharesOf,
  given: (/** @type {number} */ _, /** @type {number[]} */ given) =>
    [...new Set(given)].filter(Number.isFinite).sort((a, b) => a - b),
  each: (/** @type {number} */ top) => Array.from({ length: top }, (_, index) => index + 1),
};

/** @param {string} id @param {(value: number, finished: boolean) => void} onMove @param {keyof typeof STOPS} scale */
export function slider(id, onMove, scale) {
  const input = el("input", { id, type: "range", min: 1, step: 1 });
  let stops = [1];
  let moving = false;
  let byKey = false;
  /** @param {boolean} finished */
  function move(finished) {
    moving = !prepared; // the stops must not change under the thumb, but it may have to snap to a prepared value
    onMove(stops[input.valueAsNumber - 1], finished);
    moving = false;
  }
  // Each press of an arrow counts as a change, but all until the focus leaves are one drag, for Undo and for Back.
  input.onkeydown = ({ key }) => {
    byKey ||= /^(Arrow|Page|Home|End)/.test(key);
  };
  input.onpointerdown = () => {
    byKey = false;
  };
  input.oninput = () => move(false);
  input.onchange = () => byKey || move(true);
  input.onblur = () => {
    if (byKey) finishEdit();
    byKey = false;
  };

  /** @param {number} value @param {number} top @param {number[]} also Values that must be reachable. */
  function show(value, top, also) {
    if (!moving) {
      stops = STOPS[scale](top, [value, ...also]);
      input.max = String(stops.length);
      input.value = String(stops.indexOf(value) + 1);
    }
    input.setAttribute("aria-valuetext", Number.isFinite(value) ? grouped(value) : "");
  }
  return { input, show };
}
