// Draws one frame's chips, and sets them in motion.
import { svg } from "../../dom.js";
import { text } from "./machine.js";
import { motionOf } from "./tracks.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./tracks.js").Track} Track */

const DARK_BELOW = 0.18; // the luminance at which white and black have the same contrast

/** @param {string} fill */
function isDark(fill) {
  const [red, green, blue] = [1, 3, 5].map((at) => (Number.parseInt(fill.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < DARK_BELOW;
}

/** A row is a tile, and round in every second pass. A file is a sheet. @param {FlowFilm} film @param {Layout} layout @param {number} chip */
function drawChip(film, { chip: { width, height, font } }, chip) {
  const { ids, passes, fills, files } = film.chips;
  const [x, y, fold, isFile, fill] = [-width / 2, -height / 2, height / 3, files.includes(chip), fills[chip]];
  const shape = isFile
    ? svg("path", { class: "shape", d: `M${x} ${y}h${width - fold}l${fold} ${fold}v${height - fold}h${-width}z` })
    : svg("rect", { class: "shape", x, y, width, height, rx: passes[chip] % 2 ? height / 7 : height / 2 });
  if (fill) shape.style.fill = fill;
  const ink = fill ? (isDark(fill) ? "on-dark" : "on-light") : "plain";
  return svg(
    "g",
    { class: `chip ${ink}`, [isFile ? "data-file" : "data-row"]: ids[chip] },
    svg("title", {}, new Text(`${isFile ? film.file_noun : "row"} ${ids[chip]}, pass ${passes[chip]}`)),
    shape,
    text(String(ids[chip]), { y: font * 0.35, "font-size": font }),
  );
}

/** The chips that a frame is about. @param {Track[]} tracks */
const movedOf = (tracks) => tracks.filter((track) => track.travels && !track.lag);

/** A chip as it looks at rest, around the origin.
 * @param {FlowFilm} film @param {Layout} layout @param {number} chip @param {Track["to"]} placed @param {Track[]} still */
export function drawResting(film, layout, chip, placed, still) {
  const [drawn, moved] = [drawChip(film, layout, placed?.chip ?? chip), movedOf(still)];
  drawn.classList.toggle("dropped", !!placed?.dropped);
  drawn.classList.toggle("moved", !!placed && moved.length === 1 && moved[0].to === placed);
  return drawn;
}

/** What lies under the chips, and does not move. @param {Layout} layout @param {import("./scene.js").Scene} scene @param {Track[]} still */
export function drawMarks(layout, scene, still) {
  const moved = movedOf(still);
  const lead = moved[Math.floor((moved.length - 1) / 2)];
  const hulls = scene.hulls.map(({ x, y, width, height, more, box }) =>
    svg(
      "g",
      { class: "hull", "data-box": box },
      svg("rect", { x, y, width, height, rx: 6 }),
      text(more, { x: x + width - 3, y: y + height / 2 + 4 }),
    ),
  );
  const counts = scene.counts.map(({ box, text: words, isAlone }) =>
    text(words, {
      class: "count middle",
      "data-box": box.index,
      x: box.x + box.width / 2,
      y: box.y + (isAlone ? box.height / 2 + 4 : box.height - 5),
    }),
  );
  const trail = lead ? [svg("polyline", { class: "trail", points: lead.points.join(" ") })] : [];
  const { width, height } = layout.chip;
  const gaps = moved.flatMap(({ from }) =>
    from && moved.length === 1
      ? svg("rect", { class: "gap", x: from.x - width / 2, y: from.y - height / 2, width, height, rx: height / 7 })
      : [],
  );
  return [...gaps, ...trail, ...hulls, ...counts];
}

/** @param {number[]} point */
const at = ([x, y]) => `translate(${x}px, ${y}px)`;

/**
 * @param {FlowFilm} film @param {Layout} layout @param {import("./scene.js").Scene} scene @param {Track[]} tracks
 * @param {{ms: number, backwards: boolean, still: Track[]}} motion The tracks lead into the scene, or else, backwards, out of it.
 * `still` are those of the scene's own move, which stays marked.
 */
export function drawChips(film, layout, scene, tracks, { ms, backwards, still }) {
  const chips = [...tracks]
    .sort((a, b) => Number(a.travels) - Number(b.travels))
    .flatMap((track) => {
      const placed = backwards ? track.from : track.to;
      if (!placed && !ms) return [];
      const chip = drawResting(film, layout, track.chip, placed, still);
      if (placed) {
        chip.dataset.box = String(placed.box);
        chip.style.transform = at([placed.x, placed.y]);
      } else chip.classList.add("passing");
      if (ms) animate(chip, track, ms, backwards);
      return [chip];
    });
  return svg("g", { "aria-hidden": "true" }, ...drawMarks(layout, scene, still), ...chips);
}

/** @param {SVGElement} chip @param {Track} track @param {number} ms @param {boolean} backwards */
function animate(chip, track, ms, backwards) {
  const motion = motionOf(track);
  if (!motion) return;
  /** @type {Keyframe[]} */
  const keyframes = [
    ...motion.places.map(([offset, point]) => ({ offset, transform: at(point) })),
    ...motion.opacities.map(([offset, opacity]) => ({ offset, opacity })),
  ];
  chip.animate(
    keyframes.sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0)),
    {
      duration: ms * motion.share,
      delay: ms * track.lag,
      easing: "ease-in-out",
      fill: "backwards",
      direction: backwards ? "reverse" : "normal",
    },
  );
}
