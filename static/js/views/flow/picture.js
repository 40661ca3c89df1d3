// The picture on the page: a film, laid out for the room that there is, at one frame.
import { $, $$ } from "../../dom.js";
import { drawChips } from "./chips.js";
import { layOut } from "./layout.js";
import { drawMachine, markRoute } from "./machine.js";
import { sceneOf } from "./scene.js";
import { tracksOf } from "./tracks.js";

/** @typedef {{film: FlowFilm, frame: number, enlarged: number | null, followed: number | null}} Showing */

const PHONE_CONTROLS = 290; // pixels of a phone's screen that the picture leaves to its sentence, its controls and the page's
const LEAST_SCALE = 0.8;
const [stage, picture] = [$("#flow-stage"), $("#flow-picture")];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {{film: FlowFilm, key: string, layout: import("./layout.js").Layout, frame: number} | null} */
let drawn = null;

/** In pixels. */
function room() {
  const runsDown = getComputedStyle(picture).position === "static";
  return [stage.offsetWidth, runsDown ? innerHeight - PHONE_CONTROLS : stage.offsetHeight];
}

/** The picture grows with the page's text, as in presenter view. One that is too large shrinks a little, and then scrolls.
 * @param {FlowFilm} film @param {number | null} enlarged */
function fitted(film, enlarged) {
  const [width, height] = room();
  let scale = Number.parseFloat(getComputedStyle(stage).fontSize) / 14;
  let layout = layOut(film, [width / scale, height / scale], enlarged);
  const fitting = Math.min(width / layout.width, layout.downwards ? scale : height / layout.height);
  if (fitting < scale * 0.999) {
    scale = Math.max(LEAST_SCALE, fitting);
    layout = layOut(film, [width / scale, height / scale], enlarged);
  }
  picture.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
  picture.style.width = `${Math.floor(layout.width * scale)}px`;
  picture.style.height = `${Math.floor(layout.height * scale)}px`;
  // A scrollbar takes room, and so would call for the other one, and both would then keep each other.
  stage.style.overflowX = Math.floor(layout.width * scale) > width ? "" : "hidden";
  stage.style.overflowY = Math.floor(layout.height * scale) > height ? "" : "hidden";
  return layout;
}

/** @param {Showing} showing @param {number} ms How long a move to a neighbouring frame may take. */
export function showPicture({ film, frame, enlarged, followed }, ms = 0) {
  if (!stage.offsetWidth) return;
  const key = `${room()} ${enlarged}`;
  if (drawn?.film !== film || drawn.key !== key) {
    drawn = { film, key, frame, layout: fitted(film, enlarged) };
    picture.replaceChildren(drawMachine(film, drawn.layout), new Text());
    for (const station of $$(".station", picture))
      station.setAttribute("aria-pressed", String(station.dataset.station === String(enlarged)));
  }
  const { layout } = drawn;
  const scene = sceneOf(film, layout, frame);
  const still = tracksOf(film, layout, film.frames[frame], sceneOf(film, layout, frame - 1), scene);
  const by = calm.matches || !ms ? 0 : frame - drawn.frame;
  const tracks =
    by === -1 ? tracksOf(film, layout, film.frames[frame + 1], scene, sceneOf(film, layout, frame + 1)) : still;
  picture.lastChild?.replaceWith(
    drawChips(film, layout, scene, tracks, { ms: by > 0 || by === -1 ? ms : 0, backwards: by === -1, still }),
  );
  drawn.frame = frame;
  markRoute(picture, film, film.frames[frame]);
  picture.classList.toggle("following", followed !== null);
  for (const chip of $$(`[data-row="${followed}"]`, picture)) chip.classList.add("followed");
}
