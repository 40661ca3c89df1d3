// Lights up rows in every plot. It draws on an overlay, since asking Plotly to redraw would lag behind the pointer.
import { bytesOf, unpack } from "../arrays.js";
import { $, $$, svg } from "../dom.js";
import { cellEdges, pointerIn, scalesOf } from "../figure/geometry.js";

const POINT = 14; // pixels: the box around a point of a scatter plot
const LEAST_CELL = 7;

/** @param {HTMLElement} frame */
const figureIn = (frame) => /** @type {PlotElement} */ ($(".figure", frame)).shown;

/** @param {HTMLElement} frame @returns {Json[]} */
function rowTraces(frame) {
  return figureIn(frame)?.data.filter((/** @type {Json} */ trace) => trace.meta?.rows) ?? [];
}

/** Each row of a trace, with the middle and size of its box in pixels. @param {HTMLElement} frame @param {Json} trace */
function* boxesOf(frame, trace) {
  const [layout, ids] = [figureIn(frame)?.layout, unpack(trace.customdata)];
  if (trace.type !== "heatmap") {
    const [[across, up], xs, ys] = [scalesOf(layout, trace), unpack(trace.x), unpack(trace.y)];
    for (const [at, id] of ids.entries())
      yield { id, x: across.at(xs[at]), y: up.at(ys[at]), width: POINT, height: POINT };
    return;
  }
  const [[xs, ys], colours] = [cellEdges(layout, trace), unpack(trace.z)];
  for (const [at, id] of ids.entries()) {
    const [column, line] = [at % (xs.length - 1), Math.floor(at / (xs.length - 1))];
    const [width, height] = [xs[column + 1] - xs[column], ys[line + 1] - ys[line]];
    if (!Number.isNaN(colours[at])) yield { id, x: xs[column] + width / 2, y: ys[line] + height / 2, width, height };
  }
}

/** The ids in the heatmaps that a finding is about, for each epoch. @param {string} code */
export function markedRows(code) {
  /** @type {Record<number, number[]>} */
  const rows = {};
  for (const { meta, customdata } of rowTraces($("#batches"))) {
    const bits = bytesOf(meta.marked?.[code] ?? "");
    rows[meta.epoch] = [...unpack(customdata)].filter((_, index) => bits[index >> 3] & (128 >> (index & 7)));
  }
  return rows;
}

/** @param {(epoch: number | null) => number[]} idsIn Null stands for a trace of several epochs. */
export function highlightRows(idsIn) {
  for (const frame of $$(".plot")) {
    const outlines = rowTraces(frame).flatMap((trace) => {
      const ids = new Set(idsIn(trace.meta.epoch));
      return [...boxesOf(frame, trace)]
        .filter(({ id }) => ids.has(id))
        .map((box) => {
          const [width, height] = [Math.max(box.width, LEAST_CELL), Math.max(box.height, LEAST_CELL)];
          return `M${box.x - width / 2} ${box.y - height / 2}h${width}v${height}h${-width}z`;
        });
    });
    const paths = ["halo", "ring"].map((name) => svg("path", { d: outlines.join(""), class: name }));
    $(".overlay", frame).replaceChildren(...(outlines.length ? paths : []));
  }
}

export function clearHighlight() {
  for (const overlay of $$(".overlay")) overlay.replaceChildren();
}

/** The id of the row under the pointer. @param {HTMLElement} frame @param {PointerEvent} event */
function rowAt(frame, event) {
  const [x, y] = pointerIn($(".figure", frame), event);
  const distance = (/** @type {{x: number, y: number}} */ box) => Math.hypot(box.x - x, box.y - y);
  return rowTraces(frame)
    .flatMap((trace) => [...boxesOf(frame, trace)])
    .filter((box) => Math.abs(box.x - x) <= box.width / 2 && Math.abs(box.y - y) <= box.height / 2)
    .sort((a, b) => distance(a) - distance(b))[0]?.id;
}

/** Plotly's own hover events miss the first tap, and there are none while a sketch stands in. */
export function followPointer() {
  let lit = false;
  /** @param {PointerEvent} event */
  function point(event) {
    const frame = event.target instanceof Element && event.target.closest(".stage")?.parentElement;
    if (event.buttons) return; // a box is being dragged
    const id = frame ? rowAt(frame, event) : undefined;
    if (id !== undefined) highlightRows(() => [id]);
    else if (lit && !$$("#findings li:hover").length) clearHighlight();
    lit = id !== undefined;
    if (frame && !$$("#plotly").length) $(".stage", frame).title = lit ? `Row ${id}` : "";
  }
  addEventListener("pointermove", (event) => event.pointerType === "touch" || point(event));
  addEventListener("pointerup", (event) => event.pointerType === "touch" && point(event));
}
