// The batch heatmaps, with their choice of colour and of epochs.
import { $, $$ } from "../dom.js";
import { setView } from "../state.js";
import { drawPlot } from "./plot.js";
import { showSegments } from "./segments.js";

/** The diamonds are those of the scenario's first finding. A script may have another first, or none.
 * @param {Plot} plot @param {ShownFinding | undefined} first @returns {Plot} */
function withOwnMarks(plot, first) {
  if (!plot.figure || !first || first.severity !== "problem" || $$("#findings li")[0]?.dataset.code === first.code)
    return plot;
  const data = plot.figure.data.filter((/** @type {Json} */ { marker }) => marker?.symbol !== "diamond");
  return { ...plot, figure: { ...plot.figure, data }, key: plot.key.filter(({ symbol }) => symbol !== "diamond") };
}

/** @param {ViewAnswer} answer */
export function showBatches({ plots, name, findings, colours, colour, epochs: { first, stop, total } }) {
  const labels = Object.fromEntries(colours.map((each) => [each, each]));
  showSegments($("#colour"), labels, colour, (chosen) => setView({ colour: chosen }));

  const [earlier, later] = $$("#pager button");
  const page = stop - first;
  $("#pager").hidden = page === total;
  Object.assign(earlier, { disabled: first === 0, onclick: () => setView({ epoch: Math.max(first - page, 0) }) });
  Object.assign(later, { disabled: stop === total, onclick: () => setView({ epoch: stop }) });
  return drawPlot($("#batches"), withOwnMarks(plots.batches, findings[0]), name);
}
