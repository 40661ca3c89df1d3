// Zooming, by pointer or by keyboard. The server draws the window again, in as much detail as fits.
import { $, svg } from "../dom.js";
import { axisNames, pointerIn, scaleOf } from "../figure/geometry.js";
import { same } from "../scenario.js";
import { setView, state } from "../state.js";

const LEAST_DRAG = 8; // pixels; along an axis with less, the window stays as it is
/** How each key scales and shifts the window, along x and along y. @type {Record<string, number[]>} */
const KEYS = {
  "+": [0.5, 0, 0],
  "=": [0.5, 0, 0],
  "-": [2, 0, 0],
  ArrowLeft: [1, -0.4, 0],
  ArrowRight: [1, 0.4, 0],
  ArrowDown: [1, 0, -0.4],
  ArrowUp: [1, 0, 0.4],
};

/** @param {string} plot @param {Json} [window] */
export function zoom(plot, window) {
  const { [plot]: _, ...others } = state.view.zoom ?? {};
  const all = window ? { ...others, [plot]: window } : others;
  setView({ zoom: Object.keys(all).length ? all : undefined });
}

/**
 * In whole steps, and never past the ends, so that panning keeps the width.
 * @param {number[]} window @param {number[]} whole @param {number} scale @param {number} shift
 */
function moved([low, high], [first, last], scale, shift) {
  const width = Math.min(Math.max(Math.round((high - low) * scale), 1), last - first);
  const wanted = low + Math.round((high - low - width) / 2) + Math.sign(shift) * Math.ceil(Math.abs(shift) * width);
  const start = Math.max(first, Math.min(wanted, last - width));
  return [start, start + width];
}

/** @param {string} plot @param {Json} layout @param {KeyboardEvent} event */
function zoomByKey(plot, { meta, yaxis }, event) {
  if (event.key === "0") zoom(plot, undefined);
  const [scale, across, up] = KEYS[event.key] ?? [];
  if (!scale || (scale === 1 && !state.view.zoom?.[plot])) return;
  event.preventDefault();
  const x = moved(meta.window.x, meta.whole.x, scale, across);
  const y = moved(meta.window.y, meta.whole.y, scale, up * Math.sign(yaxis.range[1] - yaxis.range[0]));
  zoom(plot, same({ x, y }, meta.whole) ? undefined : { x, y });
}

/** @param {HTMLElement} frame @param {Json} layout @param {PointerEvent} start */
function zoomToBox(frame, layout, start) {
  const [figure, box, listening] = [$(".figure", frame), svg("path", { class: "box" }), new AbortController()];
  const from = pointerIn(figure, start);
  const column = axisNames(layout, "x").find((name) => from[0] <= scaleOf(layout, name).end);
  if (!column) return;
  const scales = [scaleOf(layout, column), scaleOf(layout, "yaxis")];
  /** For x and for y: its two ends in pixels, or null. @param {PointerEvent} event */
  const spans = (event) =>
    pointerIn(figure, event).map((to, axis) => {
      const ends = [from[axis], to].map((at) => Math.min(Math.max(at, scales[axis].start), scales[axis].end));
      return Math.abs(ends[0] - ends[1]) < LEAST_DRAG ? null : ends;
    });

  /** @param {PointerEvent} event */
  function move(event) {
    const [x, y] = spans(event).map((ends, axis) => ends ?? [scales[axis].start, scales[axis].end]);
    box.setAttribute("d", `M${x[0]} ${y[0]}H${x[1]}V${y[1]}H${x[0]}z`);
    if (spans(event).some(Boolean)) $(".overlay", frame).replaceChildren(box);
  }

  /** @param {PointerEvent} event */
  function end(event) {
    listening.abort();
    box.remove();
    const [x, up] = spans(event).map((ends, axis) => ends?.map(scales[axis].valueAt).sort((a, b) => a - b));
    const { knee } = layout.meta; // of a y axis that is stretched around 0
    const y = knee ? up?.map((at) => knee * Math.sinh(at)) : up;
    if (event.type === "pointerup" && (x || y))
      zoom(frame.id, { ...state.view.zoom?.[frame.id], ...(x && { x }), ...(y && { y }) });
  }
  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** A finger scrolls the page, and so zooms only in a plot that fills the window. @param {HTMLElement} frame */
export function listenForZoom(frame) {
  const figure = /** @type {PlotElement} */ ($(".figure", frame));
  /** @template {Event} E @param {(layout: Json, event: E) => void} handle @returns {(event: E) => void} */
  const ifZoomable = (handle) => (event) => figure.shown?.layout.meta?.window && handle(figure.shown.layout, event);
  figure.tabIndex = 0;
  figure.setAttribute("aria-description", "Plus and minus zoom, the arrow keys then move, and 0 resets.");
  figure.ondblclick = () => zoom(frame.id, undefined);
  figure.onkeydown = ifZoomable(
    (layout, event) => event.ctrlKey || event.metaKey || zoomByKey(frame.id, layout, event),
  );
  figure.onpointerdown = ifZoomable((layout, event) => {
    if (!event.button && (event.pointerType !== "touch" || frame.matches(".filled"))) zoomToBox(frame, layout, event);
  });
}
