// What the boxes of a film hold: in one frame, and at most.

/** @typedef {{slots: number, chips: number, more: number, grouped: boolean, hasHidden: boolean}} Peak */

/** By box. @param {FlowFilm} film @param {number} frame @returns {(FlowContent | undefined)[]} */
export function contentsAt(film, frame) {
  const contents = new Array(film.boxes.length).fill(undefined);
  for (const { changes } of film.frames.slice(0, frame + 1)) for (const each of changes) contents[each.box] = each;
  return contents;
}

/** The most that any box of each station ever holds. @param {FlowFilm} film @returns {Peak[]} */
export function peaksOf(film) {
  const peaks = film.stations.map(() => ({ slots: 0, chips: 1, more: 0, grouped: false, hasHidden: false }));
  for (const { box, slots, total } of film.frames.flatMap((frame) => frame.changes)) {
    const peak = peaks[film.boxes[box].station];
    const items = slots.flatMap((item) => film.items[item] ?? []);
    peak.slots = Math.max(peak.slots, slots.length);
    peak.hasHidden ||= total > items.length;
    for (const { chips, more, grouped } of items) {
      peak.chips = Math.max(peak.chips, chips.length);
      peak.more = Math.max(peak.more, more);
      peak.grouped ||= grouped;
    }
  }
  return peaks;
}

/** The id of a chip that is a row, or else null. @param {FlowFilm} film @param {number} chip */
function rowOf(film, chip) {
  return film.chips.files.includes(chip) ? null : film.chips.ids[chip];
}

/** Whether a frame moves the row. @param {FlowFilm} film @param {FlowFrame} frame @param {number} row */
export function movesRow(film, frame, row) {
  const rushed = frame.kind === "rush" ? frame.changes.find((each) => each.box === frame.route.at(-1))?.slots : [];
  const items = [frame.item ?? -1, ...(rushed ?? [])].flatMap((item) => film.items[item] ?? []);
  return items.some((item) => item.chips.some((chip) => rowOf(film, chip) === row));
}

/** What a film leaves out, in sentences. @param {FlowFilm} film */
export function leftOutOf({ note, frames, items }) {
  const isPartial =
    items.some((item) => item.more) ||
    frames.some(({ changes }) => changes.some(({ slots, total }) => total > slots.length));
  return [note, isPartial ? "Boxes show some real rows and count the rest." : ""].filter(Boolean);
}

/** How to read its chips, in sentences. @param {FlowFilm} film */
export function keyOf({ chips, file_noun }) {
  return [
    chips.files.length ? `A folded corner marks a ${file_noun}.` : "",
    chips.passes.some((pass) => pass > 1) ? "Rows are round in every second pass through the data." : "",
  ].filter(Boolean);
}
