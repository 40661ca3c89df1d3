// Saves a plot as PNG or SVG. The picture gets the words that the page shows around the plot.
import { bytesOf } from "../arrays.js";
import { axisNames } from "../figure/geometry.js";
import { loadPlotly } from "../figure/plotly.js";
import { download, fileName } from "../shell/files.js";

/** Plotly reads tags in its texts. @param {string} text */
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {Plot} plot @param {string} name Of its pipeline. @param {Json} figure In the page's theme. @param {string | null} format */
export async function savePicture(plot, name, { data, layout }, format) {
  if (!layout.showlegend) {
    // The page draws the key itself, so here each entry gets a trace that has no points.
    for (const trace of data) trace.showlegend = false;
    for (const { label, symbol, colour } of plot.key) {
      const marker = { symbol, color: colour, size: 10, line: { color: colour, width: 2 } };
      data.push({ type: "scatter", mode: "markers", x: [null], y: [null], name: asText(label), marker });
    }
    Object.assign(layout, {
      showlegend: true,
      legend: { orientation: "h", y: 0, yref: "container", yanchor: "bottom" },
    });
  }
  const across = axisNames(layout, "x");
  if (plot.across) layout[across[across.length >> 1]].title.text = plot.across;
  const subtitle = { text: `${plot.how} ${plot.reduced}`, font: { size: 12 } };
  layout.title = {
    text: `${plot.title}<br>${asText(name)}`,
    font: { size: Math.min(16, 1600 / name.length) },
    subtitle,
    x: 0.02,
    y: 0.94,
    yanchor: "top",
  };
  layout.margin = { ...layout.margin, t: 110, b: 84 };
  const size = { width: 1000, height: 480, scale: format === "png" ? 2 : 1 };
  await loadPlotly();
  const url = await Plotly.toImage({ data, layout }, { format, ...size });
  const body = url.slice(url.indexOf(",") + 1);
  const content = format === "svg" ? decodeURIComponent(body) : bytesOf(body);
  const file = fileName(`${plot.title} ${name}`);
  download(`${file}.${format}`, new Blob([content], { type: format === "svg" ? "image/svg+xml" : "image/png" }));
}
