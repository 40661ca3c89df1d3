// From a figure's data to pixels, as Plotly lays it out. Its margins are fixed, so no text has to be measured.
import { unpack } from "../arrays.js";

/** @typedef {{start: number, end: number, at: (value: number) => number, valueAt: (pixel: number) => number}} Scale `start` is the smaller pixel. */

/** @param {Json} layout @param {string} name Of an axis, such as "xaxis2". @returns {Scale} */
export function scaleOf(layout, name) {
  const { margin, width, height } = layout;
  const { range, domain = [0, 1] } = layout[name];
  const [origin, length] = name.startsWith("x")
    ? [margin.l, width - margin.l - margin.r]
    : [height - margin.b, margin.t + margin.b - height];
  const [from, to] = domain.map((/** @type {number} */ share) => origin + share * length);
  const factor = (to - from) / (range[1] - range[0]);
  return {
    start: Math.min(from, to),
    end: Math.max(from, to),
    at: (value) => from + (value - range[0]) * factor,
    valueAt: (pixel) => range[0] + (pixel - from) / factor,
  };
}

/** @param {Json} layout @param {Json} trace */
export function scalesOf(layout, trace) {
  return [scaleOf(layout, `xaxis${(trace.xaxis ?? "x").slice(1)}`), scaleOf(layout, "yaxis")];
}

/** @param {Json} layout @param {"x" | "y" | ""} direction */
export function axisNames(layout, direction = "") {
  return Object.keys(layout).filter((name) => /^[xy]axis/.test(name) && name.startsWith(direction));
}

/** The borders of a heatmap's columns and of its lines, in pixels. @param {Json} layout @param {Json} trace */
export function cellEdges(layout, trace) {
  const [lines, columns] = trace.z.shape?.split(",").map(Number) ?? [trace.z.length, trace.z[0].length];
  const scales = scalesOf(layout, trace);
  return ["x", "y"].map((name, index) => {
    const even = (/** @type {unknown} */ _, /** @type {number} */ edge) =>
      trace[`${name}0`] + (edge - 0.5) * trace[`d${name}`];
    const edges = trace[name] ? unpack(trace[name]) : Array.from({ length: [columns, lines][index] + 1 }, even);
    return Array.from(edges, scales[index].at);
  });
}

/** Where the pointer is, in the figure's own pixels. Presenter mode enlarges those. @param {HTMLElement} element @param {MouseEvent} event */
export function pointerIn(element, event) {
  const { left, top, width } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top].map((pixels) => (pixels * element.clientWidth) / width);
}
