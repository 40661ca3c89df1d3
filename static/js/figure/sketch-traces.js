// The traces of a sketch: cells, bars, lines, markers and text.
import { unpack } from "../arrays.js";
import { colourScale } from "./colour-scale.js";
import { cellEdges, scalesOf } from "./geometry.js";
import { symbolPath } from "./symbols.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const scratch = document.createElement("canvas");

/** Pixel by pixel, since thousands of rectangles take several times as long. @param {Pen} pen @param {Json} layout @param {Json} trace */
function paintCells(pen, layout, trace) {
  const { zmin, zmax, cmin = zmin, cmax = zmax, colorscale } = trace.coloraxis ? layout.coloraxis : trace;
  const [colourOf, values, gap] = [colourScale(colorscale, cmin, cmax), unpack(trace.z), trace.xgap ?? 0];
  const [xs, ys] = cellEdges(layout, trace).map((edges) => edges.map(Math.round));
  const [left, top] = [xs[0], Math.min(...ys)];
  const image = new ImageData(Math.max(...xs) - left || 1, Math.max(...ys) - top || 1);
  const pixels = new Uint32Array(image.data.buffer);
  const [before, after] = [gap >> 1, gap - (gap >> 1)];
  for (let line = 0, index = 0; line < ys.length - 1; line++) {
    const [first, stop] = [Math.min(ys[line], ys[line + 1]) + before, Math.max(ys[line], ys[line + 1]) - after];
    const start = (first - top) * image.width - left;
    for (let column = 0; column < xs.length - 1; column++, index++) {
      const colour = first < stop && colourOf(values[index]);
      if (colour) pixels.fill(colour.pixel, start + xs[column] + before, start + xs[column + 1] - after);
    }
    for (let y = 1; y < stop - first; y++)
      pixels.copyWithin(start + left + y * image.width, start + left, start + left + image.width);
  }
  Object.assign(scratch, { width: image.width, height: image.height }).getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(scratch, left, top);
  if (trace.texttemplate) paintIds(pen, layout, trace, (index) => !!colourOf(values[index])?.isDark);
}

/** @param {Pen} pen @param {Json} layout @param {Json} trace @param {(index: number) => boolean} isDark */
function paintIds(pen, layout, trace, isDark) {
  const [[xs, ys], { size }] = [cellEdges(layout, trace), trace.textfont];
  Object.assign(pen, { font: `${size}px ${layout.font.family}`, textAlign: "center" });
  for (const [index, text] of trace.text.flat().entries()) {
    const [column, line] = [index % (xs.length - 1), Math.floor(index / (xs.length - 1))];
    pen.fillStyle = isDark(index) ? "#fff" : "#000";
    pen.fillText(text, (xs[column] + xs[column + 1]) / 2, Math.round((ys[line] + ys[line + 1]) / 2) + 0.35 * size);
  }
}

/** @param {Pen} pen @param {Json} layout @param {Json} trace */
function paintBars(pen, layout, trace) {
  const [across, up] = scalesOf(layout, trace);
  const [xs, ys, widths] = [trace.x, trace.y, trace.width].map(unpack);
  pen.fillStyle = trace.marker.color;
  for (const [index, x] of xs.entries()) {
    const left = across.at(x - widths[index] / 2);
    pen.fillRect(left, up.at(0), across.at(x + widths[index] / 2) - left, up.at(ys[index]) - up.at(0));
  }
}

/** Thousands are stamped into one image, which is several times as fast as a call of the canvas for each.
 * @param {Pen} pen @param {number[][]} points @param {number} radius @param {string} colour */
function paintDots(pen, points, radius, colour) {
  const density = pen.getTransform().a;
  const reach = radius * density + 0.5;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis] * density));
  const [left, top] = [xs, ys].map((all) => Math.max(0, Math.floor(Math.min(...all) - reach)));
  const width = Math.min(pen.canvas.width, Math.ceil(Math.max(...xs) + reach)) - left;
  const height = Math.min(pen.canvas.height, Math.ceil(Math.max(...ys) + reach)) - top;
  if (!(width > 0 && height > 0)) return;
  const image = new ImageData(width, height);
  for (const [index, x] of xs.entries()) stamp(image, x - left - 0.5, ys[index] - top - 0.5, reach);
  const own = /** @type {Pen} */ (Object.assign(scratch, { width, height }).getContext("2d"));
  own.putImageData(image, 0, 0);
  Object.assign(own, { globalCompositeOperation: "source-in", fillStyle: colour }).fillRect(0, 0, width, height);
  pen.drawImage(scratch, left / density, top / density, width / density, height / density);
}

/** Covers a disc, with a soft edge. @param {ImageData} image @param {number} x @param {number} y @param {number} reach */
function stamp({ data, width, height }, x, y, reach) {
  for (let row = Math.max(0, Math.ceil(y - reach)); row < Math.min(height, y + reach); row++) {
    for (let column = Math.max(0, Math.ceil(x - reach)); column < Math.min(width, x + reach); column++) {
      const cover = Math.min(1, reach - Math.sqrt((column - x) ** 2 + (row - y) ** 2));
      const alpha = 4 * (row * width + column) + 3;
      if (cover > 0) data[alpha] += (255 - data[alpha]) * cover;
    }
  }
}

/** @param {Pen} pen @param {number[][]} points @param {Json} marker */
function paintMarkers(pen, points, { symbol, size, color, line }) {
  if (symbol === "circle" && !line) return paintDots(pen, points, size / 2, color);
  const path = new Path2D(symbolPath(symbol, size / 2));
  const isOutline = /-(open|thin)$/.test(symbol);
  Object.assign(pen, { fillStyle: color, strokeStyle: line?.color ?? color, lineWidth: line?.width ?? 1 });
  for (const [x, y] of points) {
    pen.translate(x, y);
    if (!isOutline) pen.fill(path);
    if (line || isOutline) pen.stroke(path);
    pen.translate(-x, -y);
  }
}

/** @param {Pen} pen @param {Json} layout @param {Json} trace */
function paintScatter(pen, layout, trace) {
  const [[across, up], ys] = [scalesOf(layout, trace), unpack(trace.y)];
  const points = Array.from(unpack(trace.x), (x, index) => [across.at(x), up.at(ys[index])]);
  if (trace.fill === "toself") {
    pen.fillStyle = trace.fillcolor;
    pen.fill(new Path2D(`M${points.join("L")}z`));
  }
  if (trace.mode === "markers") paintMarkers(pen, points, trace.marker);
  if (trace.mode === "text") {
    const font = `${trace.textfont.size}px ${layout.font.family}`;
    Object.assign(pen, { font, fillStyle: layout.font.color, textAlign: "center" });
    for (const [index, [x, y]] of points.entries()) pen.fillText(trace.text[index], x, y + 0.25 * trace.textfont.size);
  }
  if (trace.mode === "lines" && trace.line.width) {
    Object.assign(pen, { strokeStyle: trace.line.color, lineWidth: trace.line.width });
    pen.setLineDash(trace.line.dash === "dash" ? [9, 9] : []);
    const isGap = (/** @type {number} */ index) => index < 0 || points[index].some(Number.isNaN);
    const path = points.map((point, index) => (isGap(index) ? "" : `${isGap(index - 1) ? "M" : "L"}${point}`));
    pen.stroke(new Path2D(path.join("")));
  }
}

/** @type {Record<string, typeof paintCells>} */
const PAINTERS = { heatmap: paintCells, bar: paintBars, scatter: paintScatter };

/** @param {Pen} pen @param {Json} layout @param {Json} trace */
export function paintTrace(pen, layout, trace) {
  const [across, up] = scalesOf(layout, trace);
  pen.save();
  if (trace.cliponaxis !== false) {
    const [left, right] = [Math.round(across.start), Math.round(across.end)];
    pen.clip(new Path2D(`M${left} ${up.start}H${right}V${up.end}H${left}z`));
  }
  PAINTERS[trace.type](pen, layout, trace);
  pen.restore();
}
