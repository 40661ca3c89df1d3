// Where rows land under many seeds, and where the one that is clicked can land.
import { unpack } from "../arrays.js";
import { $ } from "../dom.js";
import { experiment } from "./experiment.js";
import { drawPlots } from "./plot.js";

const box = /** @type {HTMLInputElement} */ ($("#landing-row"));
/** @type {[SeedsAnswer | null, string]} */
let shown = [null, ""];
/** The id that was last asked for. @type {number | undefined} */
let picked;

export const showManySeeds = experiment("seeds", "ui/seeds", $("#seeds-status"), (answer, name) => {
  shown = [answer, name];
  $("#seeds-status").textContent = answer?.status ?? "";
  return draw();
});

export function setUpManySeeds() {
  box.oninput = () => box.value && box.validity.valid && pick(box.valueAsNumber);
  box.onchange = () => pick(box.value ? box.valueAsNumber : picked, true);
}

/** @param {number | undefined} row @param {boolean} [rewrite] The box, even while it has the focus. */
function pick(row, rewrite) {
  picked = row && Math.round(row);
  return draw(rewrite);
}

function draw(rewrite = false) {
  const [answer, name] = shown;
  if (!answer?.rows) return drawPlots("seeds", {}, name);
  const { first_row: first, rows, row_width } = answer;
  const row = Math.min(Math.max(picked ?? first + Math.floor(rows / 2), first), first + rows - 1);
  Object.assign(box, { min: first, max: first + rows - 1 });
  if (rewrite || document.activeElement !== box) box.value = String(row);
  const plots = withColumn(answer, Math.floor((row - first) / row_width), row);
  return drawPlots("seeds", plots, name, ({ x, data }) => data.type === "heatmap" && pick(x, true));
}

/** The plots, with one column of the heatmap marked and spread out as bars. @param {SeedsAnswer} answer @param {number} column @param {number} row */
function withColumn({ plots, reach }, column, row) {
  const { landings, landing } = structuredClone(plots);
  const [heatmap, bars] = /** @type {Json[]} */ ([landings.figure, landing.figure]);
  const chances = unpack(heatmap.data[0].customdata);
  bars.data[0].y = [...chances.filter((_, cell) => cell % reach.length === column)];
  const line = { ...bars.data[1].line, dash: "dot" };
  heatmap.layout.shapes = [{ type: "line", x0: row, x1: row, yref: "paper", y0: 0, y1: 1, line }];
  return { landings, landing: { ...landing, how: reach[column], summary: reach[column] } };
}
