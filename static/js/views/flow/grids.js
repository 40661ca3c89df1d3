// How large a station's boxes are: the size of a chip, and how many items stand in how many lines.
import { grouped } from "../../dom.js";

/** @typedef {import("./contents.js").Peak} Peak */
/** @typedef {{width: number, height: number, font: number}} Chip */
/** @typedef {{columns: number, lines: number, chips: number, slot: [number, number], footer: number, width: number, height: number}} Grid */

export const PAD = 4; // inside a box
export const HULL = 2; // around the chips of a batch
const GAP = 3;
const FOOTER = 14;
const BARE = 24; // a box that never holds anything
const MOST_IN_A_LINE = 8;

/** Of digits, and a little too much for most letters. @param {string} text @param {number} font */
export const textWidth = (text, font) => text.length * font * 0.6;

/** @param {number} height @param {number} digits @returns {Chip} */
export function chipOf(height, digits) {
  const font = Math.max(11, Math.round(height * 0.5));
  return { height, font, width: Math.round(Math.max(height * 1.12, digits * font * 0.62 + 7)) };
}

/** @param {Peak} peak @param {Chip} chip @param {number} columns @param {number} lines @param {number} chips Of each item. @returns {Grid} */
function gridOf(peak, chip, columns, lines, chips) {
  if (!peak.slots) return { columns: 0, lines: 0, chips, slot: [0, 0], footer: 0, width: BARE, height: BARE };
  const hull = peak.grouped ? 2 * HULL : 0;
  const more = peak.more + peak.chips - chips;
  const label = more ? textWidth(`+${grouped(more)}`, 11) + 5 : 0;
  /** @type {[number, number]} */
  const slot = [chips * (chip.width + 1) - 1 + label + hull + GAP, chip.height + hull + GAP];
  const footer = peak.hasHidden || columns * lines < peak.slots ? FOOTER : 0;
  const width = Math.max(columns * slot[0] - GAP + 2 * PAD, footer && 60);
  return { columns, lines, chips, slot, footer, width, height: lines * slot[1] - GAP + 2 * PAD + footer };
}

/** The grid that shows everything within a height, as nearly square as may be. A batch is a line, as in the heatmaps.
 * @param {Peak} peak @param {Chip} chip @param {number} height @param {boolean} isBatch */
export function gridInHeight(peak, chip, height, isBatch) {
  const most = linesIn(peak, chip, height, peak.hasHidden);
  const pleasing = peak.grouped ? 1 : isBatch ? Math.min(peak.slots, MOST_IN_A_LINE) : Math.sqrt(peak.slots);
  const columns = Math.ceil(Math.max(pleasing, peak.slots / most, 1));
  return gridOf(peak, chip, columns, Math.ceil(peak.slots / columns), peak.chips);
}

/** The same grid with a column less, or with a chip less in each item. Null if it has no more to give.
 * @param {Grid} grid @param {Peak} peak @param {Chip} chip @param {number} height */
export function narrower(grid, peak, chip, height) {
  if (grid.columns <= 1 && grid.chips <= 1) return null;
  const columns = Math.max(1, grid.columns - 1);
  const needed = Math.ceil(peak.slots / columns);
  const lines = Math.min(
    needed,
    linesIn(peak, chip, height, peak.hasHidden || needed > linesIn(peak, chip, height, false)),
  );
  return gridOf(peak, chip, columns, lines, grid.chips - Number(grid.columns === 1));
}

/** The grid that fills a width. @param {Peak} peak @param {Chip} chip @param {number} width @param {number} mostLines */
export function gridInWidth(peak, chip, width, mostLines) {
  let chips = peak.chips;
  while (chips > 1 && gridOf(peak, chip, 1, 1, chips).width > width) chips--;
  const fitting = Math.floor((width - 2 * PAD + GAP) / gridOf(peak, chip, 1, 1, chips).slot[0]);
  const lines = Math.min(mostLines, Math.ceil(peak.slots / Math.max(1, fitting)));
  return gridOf(peak, chip, Math.max(1, Math.min(fitting, Math.ceil(peak.slots / lines))), lines, chips);
}

/** @param {Peak} peak @param {Chip} chip @param {number} height @param {boolean} hasFooter */
function linesIn(peak, chip, height, hasFooter) {
  const line = chip.height + GAP + (peak.grouped ? 2 * HULL : 0);
  return Math.max(1, Math.floor((height - 2 * PAD + GAP - (hasFooter ? FOOTER : 0)) / line));
}
