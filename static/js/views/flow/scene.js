// Where each chip stands in one frame. Like the layout, it knows nothing of the page.
import { grouped } from "../../dom.js";
import { contentsAt } from "./contents.js";
import { HULL, PAD } from "./grids.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Box} Box */
/** @typedef {{chip: number, box: number, x: number, y: number, dropped: boolean}} Placed By its middle. */
/** @typedef {import("./layout.js").Rect & {box: number, more: string}} Hull */
/** @typedef {{chips: Placed[], hulls: Hull[], counts: {box: Box, text: string, isAlone?: boolean}[]}} Scene */

const NEWEST_LAST = ["loop", "filter", "cache"];

/** @param {FlowFilm} film @param {Layout} layout @param {number} frame @returns {Scene} */
export function sceneOf(film, layout, frame) {
  const contents = contentsAt(film, frame);
  /** @type {Scene} */
  const scene = { chips: [], hulls: [], counts: [] };
  for (const box of layout.boxes) {
    const content = contents[box.index];
    if (!content) continue;
    const slots = slotsInView(content.slots, box, NEWEST_LAST.includes(film.stations[box.station].role));
    for (const [slot, item] of slots.entries())
      if (item >= 0) place(scene, film.items[item], slot, box, layout, content.dropped);
    const hidden = content.total - slots.filter((item) => item >= 0).length;
    if (!content.total && film.stations[box.station].role === "source")
      scene.counts.push({ box, text: "all read", isAlone: true });
    if (hidden)
      scene.counts.push({
        box,
        text: `+${grouped(hidden)}${box.width > 56 + 7 * String(hidden).length ? " more" : ""}`,
      });
  }
  return scene;
}

/** @param {number[]} slots @param {Box} box @param {boolean} newestLast */
function slotsInView(slots, { grid }, newestLast) {
  const room = grid.columns * grid.lines;
  if (newestLast) return slots.slice(-room);
  const beyond = slots.slice(room).filter((item) => item >= 0);
  return slots.slice(0, room).map((item) => (item < 0 ? (beyond.shift() ?? item) : item));
}

/** @param {Scene} scene @param {FlowItem} item @param {number} slot @param {Box} box @param {Layout} layout @param {boolean} dropped */
function place(scene, item, slot, box, { chip: size }, dropped) {
  const { columns, slot: pitch, chips: most } = box.grid;
  const inset = item.grouped ? HULL : 0;
  const [x, y] = [box.x + PAD + (slot % columns) * pitch[0], box.y + PAD + Math.floor(slot / columns) * pitch[1]];
  const chips = item.chips.slice(0, most);
  for (const [at, chip] of chips.entries()) {
    const middle = { x: x + inset + at * (size.width + 1) + size.width / 2, y: y + inset + size.height / 2 };
    scene.chips.push({ chip, box: box.index, dropped, ...middle });
  }
  if (!item.grouped) return;
  const more = item.more + item.chips.length - chips.length;
  const width = more ? pitch[0] - 3 : chips.length * (size.width + 1) - 1 + 2 * HULL;
  scene.hulls.push({
    box: box.index,
    x,
    y,
    width,
    height: size.height + 2 * HULL,
    more: more ? `+${grouped(more)}` : "",
  });
}
