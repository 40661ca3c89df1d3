// The batch heatmaps, with their choice of colour and of epochs.
import { $, $$ } from "../dom.js";
import { setView } from "../state.js";
import { drawPlot } from "./plot.js";
import { showSegments } from "./segments.js";

/** @param {ViewAnswer} answer */
export function showBatches({ plots, name, colours, colour, epochs: { first, stop, total } }) {
  const labels = Object.fromEntries(colours.map((each) => [each, each]));
  showSegments($("#colour"), labels, colour, (chosen) => setView({ colour: chosen }));

  const [earlier, later] = $$("#pager button");
  const page = stop - first;
  $("#pager").hidden = page === total;
  Object.assign(earlier, { disabled: first === 0, onclick: () => setView({ epoch: Math.max(first - page, 0) }) });
  Object.assign(later, { disabled: stop === total, onclick: () => setView({ epoch: stop }) });
  return drawPlot($("#batches"), plots.batches, name);
}
