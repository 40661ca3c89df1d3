// The mark on the heatmaps where the job dies, to drag or to move with the arrow keys.
import { $ } from "../dom.js";
import { axisNames, pointerIn, scaleOf } from "../figure/geometry.js";
import { nearest, prepared, preparedValues } from "../prepared.js";
import { same } from "../scenario.js";
import { finishEdit, setValue, setView, state } from "../state.js";
import { runOf } from "../subject/kinds.js";

/** How each key changes the epoch and the step. @type {Record<string, number[]>} */
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [mark, figure] = [$("#death"), /** @type {PlotElement} */ ($("#batches .figure"))];
/** @type {number[]} */
let steps = [];
let firstEpoch = 0;

/** @param {number} value @param {number} most */
const within = (value, most) => Math.max(0, Math.min(value, most));

/** In the middle of the second epoch, where a new process's first seeds show. */
export function letTheJobDie() {
  const epoch = within(1, steps.length - 1);
  setValue(["restart"], { epoch, step: Math.floor((steps[epoch] ?? 0) / 2), restore: "skip" });
}

/** The places that a page without a server holds, with this way to restore. */
const heldPlaces = () =>
  preparedValues(state.scenario, ["restart"]).filter((each) => each?.restore === state.scenario.restart?.restore);

/** @param {number} wantedEpoch @param {number} wantedStep @param {Json[]} held Those that it may snap to. */
function moveTo(wantedEpoch, wantedStep, held = heldPlaces()) {
  const epoch = within(wantedEpoch, steps.length - 1);
  const step = within(wantedStep, steps[epoch]);
  const restart = prepared
    ? nearest(held, (each) => Math.abs(each.epoch - epoch) * 2 ** 32 + Math.abs(each.step - step))
    : { ...state.scenario.restart, epoch, step };
  if (restart && !same(restart, state.scenario.restart)) setValue(["restart"], restart, "live");
}

/** @param {PointerEvent} event */
function drag(event) {
  const layout = figure.shown?.layout;
  if (!layout || !mark.hasPointerCapture(event.pointerId)) return;
  const [[x, y], columns] = [pointerIn(figure, event), axisNames(layout, "x")];
  const column = columns.findLastIndex((name) => scaleOf(layout, name).start <= x);
  moveTo(firstEpoch + Math.max(column, 0), Math.round(scaleOf(layout, "yaxis").valueAt(y) - 0.5));
}

export function setUpDeath() {
  mark.onpointerdown = ({ pointerId }) => {
    setView({ epoch: firstEpoch }); // or the epochs in view would follow the mark
    mark.setPointerCapture(pointerId);
  };
  mark.onpointermove = drag;
  mark.onlostpointercapture = mark.onblur = finishEdit;
  mark.onkeydown = (event) => {
    const [change, { restart }] = [KEYS[event.key], state.scenario];
    if (!change || !restart) return;
    event.preventDefault();
    const beyond = heldPlaces().filter(({ epoch, step }) =>
      change[0]
        ? (epoch - restart.epoch) * change[0] > 0
        : epoch === restart.epoch && (step - restart.step) * change[1] > 0,
    );
    moveTo(restart.epoch + change[0], restart.step + change[1], beyond);
  };
}

/** To call once the heatmaps are drawn. @param {ViewAnswer} answer @param {Subject} about */
export function showDeath(answer, about) {
  [steps, firstEpoch] = [answer.steps, answer.epochs.first];
  const [layout, restart] = [figure.shown?.layout, !runOf(about) && about.scenario.restart];
  const column = layout && restart && axisNames(layout, "x")[restart.epoch - firstEpoch];
  mark.hidden = !column;
  if (!column) return;
  const [across, up] = [scaleOf(layout, column), scaleOf(layout, "yaxis")];
  const y = up.at(restart.step + 0.5);
  mark.hidden = y < up.start - 1 || y > up.end + 1 || (!!prepared && heldPlaces().length < 2);
  Object.assign(mark.style, {
    left: `${(100 * across.start) / layout.width}%`,
    width: `${(100 * (across.end - across.start)) / layout.width}%`,
    top: `${(100 * y) / layout.height}%`,
  });
  Object.assign(mark, { ariaValueNow: String(restart.step), ariaValueMax: String(steps[restart.epoch]) });
  mark.ariaValueText = `After batch ${restart.step} of epoch ${restart.epoch + 1}`;
}
