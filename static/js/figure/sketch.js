// Paints a figure on a canvas, several times as fast as Plotly does and in the same places.
// It knows only what the heatmaps, the displacement plots, the histogram and the sources' shares use.
// A browser test compares the pixels.
import { axisNames, scaleOf } from "./geometry.js";
import { paintTrace } from "./sketch-traces.js";

const LAYERS = ["heatmap", "bar", "scatter"]; // Plotly's order, whatever that of the traces
/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#37;": "%" };

/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {Pen} pen @param {Json} layout @param {Json} font @param {CanvasTextAlign} align */
function useFont(pen, layout, font, align) {
  const { weight = 400, size, family, color } = { ...layout.font, ...font };
  Object.assign(pen, { font: `${weight} ${size}px ${family}`, fillStyle: color, textAlign: align });
}

/** @param {Pen} pen @param {Json} layout @param {string} name */
function paintXAxis(pen, layout, name) {
  const [axis, across, up] = [layout[name], scaleOf(layout, name), scaleOf(layout, "yaxis")];
  pen.fillStyle = axis.gridcolor;
  for (const value of layout.yaxis.showgrid === false ? [] : layout.yaxis.tickvals) {
    pen.fillRect(across.start, Math.round(up.at(value) - 0.5), across.end - across.start, 1);
  }
  for (const value of axis.showgrid === false ? [] : axis.tickvals) {
    pen.fillRect(Math.round(across.at(value) - 0.5), up.start, 1, up.end - up.start);
  }
  useFont(pen, layout, {}, "center");
  for (const [index, value] of axis.tickvals.entries())
    pen.fillText(axis.ticktext[index], across.at(value), up.end + 16);
}

/** @param {Pen} pen @param {Json} layout */
function paintYAxis(pen, layout) {
  const [axis, across, up] = [layout.yaxis, scaleOf(layout, "xaxis"), scaleOf(layout, "yaxis")];
  useFont(pen, layout, {}, "right");
  for (const [index, value] of axis.tickvals.entries())
    pen.fillText(axis.ticktext[index], across.start - 4, up.at(value) + 4.2);
  useFont(pen, layout, axis.title.font, "center");
  pen.save();
  pen.translate(pen.measureText("").fontBoundingBoxAscent, (up.start + up.end) / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText(axis.title.text, 0, 0);
  pen.restore();
}

/** @param {Pen} pen @param {Json} layout */
function paintColourBar(pen, layout) {
  const { cmin, cmax, colorscale, colorbar } = layout.coloraxis;
  const [{ start, end }, left] = [scaleOf(layout, "yaxis"), layout.width - layout.margin.r + colorbar.xpad];
  const gradient = pen.createLinearGradient(0, end, 0, start);
  for (const [share, colour] of colorscale) gradient.addColorStop(share, colour);
  pen.fillStyle = gradient;
  pen.fillRect(left, start, colorbar.thickness, end - start);
  useFont(pen, layout, {}, "left");
  for (const [index, value] of colorbar.tickvals.entries()) {
    const text = colorbar.ticktext[index].replace(/&[#\w]+;/g, (/** @type {string} */ entity) => ENTITIES[entity]);
    pen.fillText(text, left + colorbar.thickness + 2.9, end - ((value - cmin) / (cmax - cmin)) * (end - start) + 4.2);
  }
}

/** @param {Pen} pen @param {Json} layout */
function paintHeadings(pen, layout) {
  const { margin, width, annotations = [] } = layout;
  for (const { text, x, font } of annotations) {
    useFont(pen, layout, font, "center");
    pen.fillText(text, margin.l + x * (width - margin.l - margin.r), margin.t - 5);
  }
}

/** @param {HTMLCanvasElement} canvas @param {Json} figure Fitted to its frame. @param {number} density Device pixels for each of the figure's. */
export function sketch(canvas, { data, layout }, density) {
  const [width, height] = [layout.width, layout.height].map((each) => Math.round(each * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height }); // which is slow
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { alpha: false }));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.fillStyle = layout.paper_bgcolor;
  pen.fillRect(0, 0, layout.width + 1, layout.height + 1);
  for (const name of axisNames(layout, "x")) paintXAxis(pen, layout, name);
  paintYAxis(pen, layout);
  for (const type of LAYERS) for (const trace of data) if (trace.type === type) paintTrace(pen, layout, trace);
  if (layout.coloraxis) paintColourBar(pen, layout);
  paintHeadings(pen, layout);
}
