// The chips of a saved film. The page draws them anew for each frame; a file has one element play a chip for many.
import { drawResting } from "./chips.js";
import { jump } from "./timeline.js";
import { MOVING, motionOf } from "./tracks.js";

/** @typedef {import("./tracks.js").Track} Track */
/** @typedef {import("./timeline.js").Keys} Keys */
/** @typedef {{element: SVGElement, look: string, travels: boolean, places: Keys, opacities: Keys}} Actor */
/** @typedef {{scene: import("./scene.js").Scene, tracks: Track[], start: number, ms: number}} Shot A frame, with its time. */

/** From the lowest to the topmost. @param {FlowFilm} film @param {import("./layout.js").Layout} layout @param {Shot[]} shots */
export function castOf(film, layout, shots) {
  /** @type {Actor[]} */
  const cast = [];
  /** @type {Map<Track["to"], Actor>} */
  let standing = new Map();
  for (const { tracks, start, ms } of shots) {
    const parts = tracks.map((track) => {
      const element = drawResting(film, layout, track.chip, track.to, tracks);
      element.querySelector("title")?.remove(); // an image shows no tooltips
      const [look, last] = [`${track.travels} ${element.outerHTML}`, standing.get(track.from)];
      return { track, element, look, kept: last?.look === look ? last : undefined };
    });
    const busy = new Set(parts.map((part) => part.kept));
    for (const actor of standing.values()) if (!busy.has(actor)) jump(actor.opacities, start, "0");
    standing = new Map();
    for (const { track, element, look, kept } of parts) {
      let actor = kept ?? cast.find((each) => each.look === look && !busy.has(each));
      if (!actor) {
        actor = { element, look, travels: track.travels, places: [], opacities: [[0, "0"]] };
        cast.push(actor);
      }
      busy.add(actor);
      if (track.to) standing.set(track.to, actor);
      if (start) play(actor, track, start, ms * MOVING, !kept);
      else if (track.to) enter(actor, 0, [track.to.x, track.to.y], true); // the first frame is whole at once
    }
  }
  return cast.filter((actor) => actor.places.length).sort((a, b) => Number(a.travels) - Number(b.travels));
}

/** @param {number[]} point */
const inPixels = (point) => point.map((each) => Number(each.toFixed(1))).join(" ");

/** @param {Actor} actor @param {number} time @param {number[]} point @param {boolean} isSeen */
function enter({ places, opacities }, time, point, isSeen) {
  jump(places, time, inPixels(point));
  jump(opacities, time, isSeen ? "1" : "0");
}

/** @param {Actor} actor @param {Track} track @param {number} start @param {number} ms @param {boolean} isNew */
function play(actor, track, start, ms, isNew) {
  if (isNew) enter(actor, start, track.points[0], !!track.from);
  const motion = motionOf(track);
  if (!motion) return;
  const when = (/** @type {number} */ part) => start + ms * (track.lag + part * motion.share);
  for (const [part, point] of motion.places) actor.places.push([when(part), inPixels(point)]);
  for (const [part, opacity] of motion.opacities) actor.opacities.push([when(part), String(opacity)]);
}
