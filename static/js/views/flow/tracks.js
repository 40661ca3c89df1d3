// How the chips get from one frame's scene to the next: the points that each passes.
import { middleOf } from "./layout.js";

/** @typedef {import("./scene.js").Placed} Placed */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {[number, number]} Point */
/** One of `from` and `to` is missing where a chip comes into view or leaves it, and both where it only flies by.
 * @typedef {{chip: number, from?: Placed, to?: Placed, points: Point[], travels: boolean, lag: number}} Track
 * `lag` is the part of the frame's time that it waits. */

export const FRAME_MS = 1000;
export const MOVING = 0.72; // the part of a frame's time in which chips move
const LONG = ["rush", "again", "begin", "note", "deliver"];
const SPREAD = 0.4; // of the time, over which many chips set out

/** @param {FlowFilm} film @param {import("./layout.js").Layout} layout @param {FlowFrame} frame
 * @param {Scene} before @param {Scene} after @returns {Track[]} */
export function tracksOf(film, layout, frame, before, after) {
  const { ids, passes, files } = film.chips;
  const isFile = new Set(files);
  // A row is another chip once a worker colours it.
  const nameOf = (/** @type {number} */ chip) => `${ids[chip]} ${passes[chip]} ${isFile.has(chip)}`;
  /** @param {Placed[]} chips @param {number} chip @param {number | undefined} box */
  const find = (chips, chip, box) =>
    chips.find((each) => each.box === box && ids[each.chip] === ids[chip] && nameOf(each.chip) === nameOf(chip));

  const [left, come] = [new Set(before.chips), new Set(after.chips)];
  /** @type {Track[]} */
  const tracks = [];
  for (const to of after.chips) {
    const from = find([...left], to.chip, to.box);
    if (!from) continue;
    left.delete(from);
    come.delete(to);
    tracks.push({ chip: to.chip, from, to, points: [pointOf(from), pointOf(to)], travels: false, lag: 0 });
  }

  const [origin, goal] = [frame.route[0], frame.route.at(-1)];
  const way = frame.route.flatMap((index) => layout.boxes.find((box) => box.index === index) ?? []);
  const arrivals = [...come].filter((each) => each.box === goal).map((each) => each.chip);
  const travellers = frame.kind === "rush" ? arrivals : (film.items[frame.item ?? -1]?.chips ?? []);
  const abreast = Math.max(1, Math.min(travellers.length, Math.max(arrivals.length, 4)));
  for (const [at, chip] of (way.length ? travellers : []).entries()) {
    const [from, to] = [find([...left], chip, origin) ?? find(before.chips, chip, origin), find([...come], chip, goal)];
    if (!from && !to && at >= abreast) continue;
    const aside = frame.kind === "rush" ? 0 : (Math.min(at, abreast) - (abreast - 1) / 2) * (layout.chip.width + 1);
    /** @type {Point[]} */
    const points = way.map(middleOf).map(([x, y]) => [x + aside, y]);
    if (points.length === 1) points.push(points[0]);
    if (from) points[0] = pointOf(from);
    if (to) points[points.length - 1] = pointOf(to);
    const isCopy = from && !left.delete(from);
    if (to) come.delete(to);
    const lag = frame.kind === "rush" ? (SPREAD * (at + 1)) / travellers.length : 0;
    tracks.push({ chip: to?.chip ?? chip, from: isCopy ? undefined : from, to, points, travels: true, lag });
  }

  for (const from of left)
    tracks.push({ chip: from.chip, from, points: [pointOf(from), pointOf(from)], travels: false, lag: 0 });
  for (const to of come)
    tracks.push({ chip: to.chip, to, points: [pointOf(to), pointOf(to)], travels: false, lag: SPREAD });
  return tracks;
}

/** @param {Placed} placed @returns {Point} */
const pointOf = ({ x, y }) => [x, y];

/** How long a frame lasts at normal speed, in milliseconds. @param {FlowFrame} frame */
export const lengthOf = ({ kind }) => FRAME_MS * (LONG.includes(kind) ? 1.5 : 1);

/** At an even speed through its points, or null if it rests. It takes a `share` of the time in which chips move, and each
 * place and opacity comes with the part of that share after which it is reached.
 * @param {Track} track @returns {{share: number, places: [number, Point][], opacities: number[][]} | null} */
export function motionOf({ points, from, to, lag, travels }) {
  let length = 0;
  const reached = points.map(([x, y], index) => {
    const [lastX, lastY] = points[index - 1] ?? [x, y];
    length += Math.hypot(x - lastX, y - lastY);
    return length;
  });
  if (!length && from && to) return null;
  const inView = travels ? [0.12, 0.88].map((part) => [part, 1]) : [];
  return {
    share: travels && !lag ? 1 : 1 - SPREAD,
    places: points.map((point, index) => [length ? reached[index] / length : index / (points.length - 1), point]),
    opacities: from && to ? [] : [[0, from ? 1 : 0], ...inView, [1, to ? 1 : 0]],
  };
}
