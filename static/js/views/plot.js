// Draws one of the server's figures into its frame, in the page's theme.
import { unpack } from "../arrays.js";
import { config } from "../config.js";
import { $, $$, el, svg } from "../dom.js";
import { fitLayout } from "../figure/fit.js";
import { drawLater, loadPlotly, shouldSketch } from "../figure/plotly.js";
import { sketch } from "../figure/sketch.js";
import { symbolPath } from "../figure/symbols.js";
import { saveCsv } from "../shell/csv.js";
import { isDark } from "../shell/theme.js";
import { state } from "../state.js";
import { savePicture } from "./picture.js";
import { zoom } from "./zoom.js";

const OPTIONS = {
  displayModeBar: false,
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};

/** The figure, and the words, that each frame shows, as JSON. @type {WeakMap<HTMLElement, string>[]} */
const [drawn, worded] = [new WeakMap(), new WeakMap()];

/** @param {string} text JSON, or one colour. */
function themed(text) {
  return isDark() ? text.replace(/#[0-9a-f]{6}/g, (colour) => config.dark[colour] ?? colour) : text;
}

/**
 * @param {HTMLElement} frame @param {Plot} plot @param {string} name Of its pipeline, for a saved picture.
 * @param {(point: Json) => void} [onPick] For a click on a point.
 */
export async function drawPlot(frame, plot, name, onPick) {
  for (const choice of $$(".save button", frame)) {
    const format = choice.getAttribute("value");
    choice.hidden = format === "csv" && !!frame.closest(".sides"); // those show other pipelines than the open one
    choice.onclick = () =>
      format === "csv"
        ? saveCsv()
        : savePicture(
            { ...plot, key: JSON.parse(themed(JSON.stringify(plot.key))) },
            name,
            JSON.parse(drawn.get(frame) ?? "")[0],
            format,
          );
  }
  showWords(frame, plot);
  await null; // every frame gets its words before any is measured, which saves laying the page out for each
  const [width, height] = figureSize(frame);
  const density = (devicePixelRatio * $(".stage", frame).clientWidth) / width; // presenter mode enlarges the figure
  await null;
  const wanted = themed(JSON.stringify([plot.figure, width, height, state.view.zoom?.[frame.id]]));
  if (!width || drawn.get(frame) === wanted) return;
  drawn.set(frame, wanted);
  const [figure] = JSON.parse(wanted);
  Object.assign($(".figure", frame), { shown: figure });
  $(".overlay", frame).replaceChildren();
  drawLater(frame);
  if (!figure) return clearPlot(frame);

  Object.assign(figure.layout, { width, height, dragmode: false });
  if (frame.id === "displacement") headEpochsIfAlone(frame, figure.layout);
  if (plot.sketchable) fitLayout(figure.layout);
  const draw = async () => {
    await loadPlotly();
    if (drawn.get(frame) === wanted) await drawWithPlotly(frame, figure, onPick);
    if (drawn.get(frame) === wanted) frame.classList.remove("sketched");
  };
  if (!plot.sketchable || !shouldSketch()) return draw();
  sketch(/** @type {HTMLCanvasElement} */ ($(".sketch", frame)), figure, density);
  frame.classList.add("sketched");
  drawLater(frame, draw);
}

/** Right under the heatmaps, their headings serve both. @param {HTMLElement} frame @param {Json} layout */
function headEpochsIfAlone(frame, layout) {
  const isAlone = frame.matches(".filled, [data-hide~=batches] *") || matchMedia("(max-width: 56rem)").matches;
  if (!isAlone) layout.annotations = [];
  else if (layout.annotations) layout.margin.t = 20;
}

/**
 * Draws a tab's plots, and hides the frames that have none.
 * @param {string} tab @param {Record<string, Plot>} plots @param {string} name
 * @param {(point: Json) => void} [onPick]
 */
export function drawPlots(tab, plots, name, onPick) {
  const frames = $$(`#panel-${tab} .plot`);
  for (const frame of frames) frame.hidden = !plots[frame.id];
  return Promise.all(frames.map((frame) => !frame.hidden && drawPlot(frame, plots[frame.id], name, onPick)));
}

/** @param {HTMLElement} frame @param {Json} figure @param {(point: Json) => void} [onPick] */
async function drawWithPlotly(frame, { data, layout }, onPick) {
  const element = /** @type {PlotElement} */ ($(".figure", frame));
  const fresh = !element.data;
  await Plotly.react(element, data.map(withSourceNames), layout, OPTIONS);
  if (fresh && onPick) element.on("plotly_click", ({ points }) => onPick(points[0]));
}

/** A name for each of thousands of cells would be too much to send, so they are told from the ids. @param {Json} trace */
function withSourceNames(trace) {
  if (!trace.meta?.sources) return trace;
  const [{ sources, stops }, ids, width] = [trace.meta, unpack(trace.customdata), trace.x.length - 1];
  const nameOf = (/** @type {number} */ id) => sources[stops.findIndex((/** @type {number} */ stop) => id < stop)];
  const hovertext = Array.from({ length: ids.length / width }, (_, line) =>
    Array.from({ length: width }, (_, at) => (trace.hovertext?.[line][at] ?? "") + nameOf(ids[line * width + at])),
  );
  const hovertemplate = trace.hovertemplate.replace(/(%\{hovertext\})?<extra>/, "%{hovertext}<extra>");
  return { ...trace, hovertext, hovertemplate };
}

/** @param {HTMLElement} frame */
export function clearPlot(frame) {
  drawn.delete(frame);
  drawLater(frame);
  frame.classList.remove("sketched");
  if ("data" in $(".figure", frame)) Plotly.purge($(".figure", frame));
}

/** @param {KeyEntry} entry */
function keyItem({ label, symbol, colour }) {
  const paint = /-(open|thin)$/.test(symbol) ? { fill: "none", stroke: themed(colour) } : { fill: themed(colour) };
  const mark = svg("path", { d: symbolPath(symbol, 4.6), "stroke-width": 2, ...paint });
  return el("li", {}, svg("svg", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, mark), label);
}

/** @param {HTMLElement} frame @param {Plot} plot */
function showWords(frame, plot) {
  const isZoomed = !!state.view.zoom?.[frame.id];
  const words = JSON.stringify([{ ...plot, figure: !plot.figure }, isDark(), isZoomed, frame.matches(".filled")]);
  if (worded.get(frame) === words) return;
  worded.set(frame, words);
  const mustFill = matchMedia("(pointer: coarse)").matches && !frame.matches(".filled");
  const hint = mustFill ? plot.hint.replace("Drag", "Fill the window, and drag") : plot.hint;
  const texts = {
    h2: plot.title,
    ".how": plot.how,
    ".across": plot.across,
    ".reduced": `${plot.reduced} ${hint}`.trim(),
  };
  for (const [selector, text] of Object.entries(texts)) $(selector, frame).textContent = text;
  Object.assign($(".nothing", frame), { textContent: plot.summary, hidden: !!plot.figure });
  $(".nothing", frame).dataset.answered = "";
  $(".save", frame).hidden = !plot.figure;
  $(".figure", frame).setAttribute("aria-label", plot.summary);
  $(".key", frame).replaceChildren(...plot.key.map(keyItem));
  Object.assign($(".reset", frame), { hidden: !isZoomed, onclick: () => zoom(frame.id, undefined) });
}

/** Puts a text into the frames that have never had a plot. @param {string} text */
export function showPlaceholders(text) {
  for (const each of $$(".nothing:not([data-answered])")) each.textContent = text;
}

/** @param {boolean} busy Whether the plots have yet to show the last change. */
export function markBusy(busy) {
  for (const each of $$(".plot, .figure")) each.setAttribute("aria-busy", String(busy));
}

/** @param {HTMLElement} frame */
export function figureSize(frame) {
  const { clientWidth, clientHeight } = $(".figure", frame);
  return [clientWidth, clientHeight];
}
