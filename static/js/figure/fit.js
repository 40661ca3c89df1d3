// Fits a figure to its frame. Whatever Plotly would choose by itself is settled here, so that a sketch can match it.
import { grouped } from "../dom.js";
import { axisNames, scaleOf } from "./geometry.js";

const CHARACTER = 7.7; // pixels, in the widest of the usual system fonts
const AT_THE_EDGE = 1000; // Plotly keeps a title inside the figure, however far it is told to stand off
const MAX_TICKS = 8;
const UNITS = /** @type {const} */ ([
  [1e12, "T"],
  [1e9, "B"],
  [1e6, "M"],
  [1e3, "k"],
]);

/** @param {number} value @param {number} step */
function tickText(value, step) {
  const [unit, letter] = UNITS.find(([each]) => Math.abs(value) >= each && step >= Math.max(each / 10, 1e3)) ?? [1, ""];
  return `${value < 0 ? "−" : ""}${letter ? Math.abs(value) / unit : grouped(Math.abs(value))}${letter}`;
}

/** Whole, round numbers, as many as have room. @param {number[]} range @param {number} pixels @param {boolean} across */
function ticksFor(range, pixels, across) {
  const [low, high] = range.toSorted((a, b) => a - b);
  for (let power = 1; ; power *= 10) {
    for (const step of [power, 2 * power, 5 * power]) {
      const first = Math.ceil(low / step);
      const count = Math.floor(high / step) - first + 1;
      if (count > MAX_TICKS) continue;
      const tickvals = Array.from({ length: count }, (_, index) => (first + index) * step);
      const ticktext = tickvals.map((value) => tickText(value, step));
      const room = across ? CHARACTER * (longest(ticktext) + 1) : 15;
      if (count < 2 || (pixels * step) / (high - low) >= room) return { tickvals, ticktext };
    }
  }
}

/** @param {string[]} texts */
const longest = (texts) => Math.max(0, ...texts.map((text) => text.replace(/&[#\w]+;/g, "_").length));

/**
 * Given ticks that would touch give way, from the middle of the axis outwards.
 * @param {Json} axis @param {import("./geometry.js").Scale} scale @param {boolean} across
 */
function thinned({ tickvals, ticktext }, scale, across) {
  const room = across ? CHARACTER * longest(ticktext) : 14;
  const distance = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.abs(scale.at(tickvals[a]) - scale.at(tickvals[b]));
  /** @type {number[]} */
  const kept = [];
  for (const index of [...tickvals.keys()].sort((a, b) => Math.abs(tickvals[a]) - Math.abs(tickvals[b]))) {
    if (kept.every((other) => distance(index, other) >= room)) kept.push(index);
  }
  kept.sort((a, b) => a - b);
  return { tickvals: kept.map((index) => tickvals[index]), ticktext: kept.map((index) => ticktext[index]) };
}

/** @param {Json} layout @param {string} name */
function fitAxis(layout, name) {
  const [axis, scale, across] = [layout[name], scaleOf(layout, name), name.startsWith("x")];
  const ticks = axis.tickvals ? thinned(axis, scale, across) : ticksFor(axis.range, scale.end - scale.start, across);
  Object.assign(axis, ticks, { tickmode: "array", tickangle: 0 });
  if (across) return; // the page writes that title
  const middle = (scale.start + scale.end) / 2;
  const room = 2 * Math.min(middle, layout.height - middle);
  const size = Math.max(8, Math.min(12, Math.floor(room / (0.56 * axis.title.text.length))));
  Object.assign(axis.title, { standoff: AT_THE_EDGE, font: { size } });
}

/** Changes the layout, which has its width and height. @param {Json} layout */
export function fitLayout(layout) {
  const { margin } = layout;
  margin.autoexpand = false;
  fitAxis(layout, "yaxis");
  margin.l = Math.max(margin.l, Math.ceil(20 + CHARACTER * longest(layout.yaxis.ticktext)));
  for (const name of axisNames(layout, "x")) fitAxis(layout, name);
}
