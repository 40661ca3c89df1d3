// The panes that only show what came with the answer.
import { $, $$ } from "../dom.js";
import { drawPlot } from "./plot.js";
import { table } from "./table.js";
import { showPicture } from "./tabs.js";

/** @param {ViewAnswer} answer */
export function showPlainPanes({ plots, name, picture, text, measures }) {
  showPicture(picture);
  if (measures) $("#measures").replaceChildren(table(measures[0], measures.slice(1)));
  if (text !== null) $("#text").textContent = text;
  const frames = $$("#displacement, #mixture, #seen, #classes").filter(({ id }) => plots[id]);
  return Promise.all(frames.map((frame) => drawPlot(frame, plots[frame.id], name)));
}
