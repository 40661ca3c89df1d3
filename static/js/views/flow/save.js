// Saves a film as one animated SVG: the page's own drawing of each frame, all on one clock.
import { $$, el, grouped, svg } from "../../dom.js";
import { download, fileName } from "../../shell/files.js";
import { castOf } from "./cast.js";
import { drawMarks } from "./chips.js";
import { keyOf, leftOutOf } from "./contents.js";
import { layOut } from "./layout.js";
import { drawMachine, markRoute } from "./machine.js";
import { sceneOf } from "./scene.js";
import { fileOf, takeStyles } from "./standalone.js";
import { glide, showIn } from "./timeline.js";
import { lengthOf, tracksOf } from "./tracks.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./cast.js").Shot} Shot */
/** @typedef {Map<Element, Set<number>>} Showings The frames in which each element is seen. */

const MOST_BYTES = 500_000;
const [WIDTH, MARGIN] = [880, 16]; // about as wide as a README
const LAST_LOOK_MS = 2500; // before it starts over
const FONTS = { title: 14, sentence: 15, note: 12 };
const LINE = 1.3;
const OTHER_FONTS = 0.88; // of a line is filled, since the reader's font may be wider than ours

/** @param {FlowFilm} film @param {string} name Of its pipeline. @param {number} speed */
export function saveFilm(film, name, speed) {
  const lanes = Math.max(...film.boxes.map((box) => box.first_lane + box.lanes));
  const layout = layOut(film, [WIDTH, 140 + 80 * lanes], null);
  let shots = shotsOf(film, layout, speed);
  let file = fileOf(drawFilm(film, layout, shots, name));
  while (file.size > MOST_BYTES && shots.length > 1) {
    shots = shots.slice(0, Math.max(1, Math.floor((0.9 * shots.length * MOST_BYTES) / file.size)));
    file = fileOf(drawFilm(film, layout, shots, name));
  }
  download(`${fileName(`flow ${name}`)}.svg`, file);
}

/** @param {FlowFilm} film @param {Layout} layout @param {number} speed @returns {Shot[]} */
function shotsOf(film, layout, speed) {
  let [before, end] = [sceneOf(film, layout, -1), 0];
  return film.frames.map((frame, index) => {
    const [scene, ms] = [sceneOf(film, layout, index), lengthOf(frame) / speed];
    const shot = { scene, tracks: tracksOf(film, layout, frame, before, scene), start: end, ms };
    [before, end] = [scene, end + ms];
    return shot;
  });
}

/** @param {FlowFilm} film @param {Layout} layout @param {Shot[]} shots The film's first frames, or all. @param {string} name */
function drawFilm(film, layout, shots, name) {
  const [last, goesOn] = [shots.length - 1, !!film.next || shots.length < film.frames.length];
  const total = shots[last].start + shots[last].ms + LAST_LOOK_MS;
  const ending = goesOn ? " The run goes on." : " The run ends here.";
  const sentences = shots.map((_, at) =>
    lines(film.frames[at].sentence + (at < last ? "" : ending), "sentence", layout),
  );
  const notes = [windowOf(film, shots.length, goesOn), ...leftOutOf(film), ...keyOf(film)].filter(Boolean).join(" ");
  const [machine, cast] = [drawMachine(film, layout), castOf(film, layout, shots)];
  const [lit, marks] = [litOf(machine, film, shots), marksOf(layout, shots)];
  const [clock, actors] = [svg("rect", { class: "clock", height: 3 }), cast.map((actor) => actor.element)];
  const { height, blocks } = stacked([
    block([lines(name, "title", layout)]),
    block(sentences),
    { parts: [machine, ...marks.keys(), ...actors], height: layout.height },
    { parts: [clock], height: 3 },
    ...(notes ? [block([lines(notes, "note", layout)])] : []),
  ]);
  const size = { width: Math.round(layout.width) + 2 * MARGIN, height };
  const picture = svg(
    "svg",
    { id: "flow-picture", viewBox: `0 0 ${size.width} ${height}`, ...size },
    svg("title", {}, new Text(name)),
    svg("rect", { class: "backdrop", ...size, rx: 10 }),
    ...blocks,
  );
  takeStyles(picture);

  const starts = shots.map((shot) => shot.start);
  for (const [element, frames] of [...lit, ...marks]) showIn(element, frames, starts, total);
  for (const [at, sentence] of sentences.entries()) showIn(sentence.element, new Set([at]), starts, total);
  for (const { element, places, opacities } of cast) {
    glide(element, "transform", places, total);
    glide(element, "opacity", opacities, total);
  }
  glide(
    clock,
    "width",
    [
      [0, "0"],
      [total, String(layout.width)],
    ],
    total,
  );
  return picture;
}

/** @param {FlowFilm} film @param {number} moves @param {boolean} goesOn */
function windowOf({ start: { epoch, step }, step_noun }, moves, goesOn) {
  if (!epoch && !step && !goesOn) return "";
  const from = epoch || step ? `epoch ${grouped(epoch + 1)}, ${step_noun} ${grouped(step + 1)}` : "its start";
  return `This is only a window of the run: ${moves} ${moves > 1 ? "moves" : "move"} from ${from}.`;
}

/** Lays a lit copy over each part of the machine that is ever on a frame's way.
 * @param {SVGElement} machine @param {FlowFilm} film @param {Shot[]} shots @returns {Showings} */
function litOf(machine, film, shots) {
  /** @type {Showings} */
  const busy = new Map();
  for (const frame of shots.keys()) {
    markRoute(machine, film, film.frames[frame]);
    for (const part of $$(".busy", machine)) busy.set(part, (busy.get(part) ?? new Set()).add(frame));
  }
  return new Map(
    [...busy].map(([part, frames]) => {
      const copy = /** @type {Element} */ (part.cloneNode(true));
      part.classList.remove("busy");
      copy.classList.add("busy");
      part.after(copy);
      return [copy, frames];
    }),
  );
}

/** A mark that many frames have is there once. @param {Layout} layout @param {Shot[]} shots @returns {Showings} */
function marksOf(layout, shots) {
  /** @type {Map<string, [Element, Set<number>]>} */
  const marks = new Map();
  for (const [frame, { scene, tracks }] of shots.entries()) {
    for (const mark of drawMarks(layout, scene, tracks)) {
      const [first, frames] = marks.get(mark.outerHTML) ?? [mark, new Set()];
      marks.set(mark.outerHTML, [first, frames.add(frame)]);
    }
  }
  const isHull = (/** @type {Element} */ mark) => Number(mark.matches(".hull, .count"));
  return new Map([...marks.values()].sort(([a], [b]) => isHull(a) - isHull(b)));
}

/** @type {CanvasRenderingContext2D | null} */
let ruler = null;

/** SVG breaks no lines by itself. @param {string} words @param {keyof typeof FONTS} kind @param {Layout} layout */
function lines(words, kind, { width }) {
  const font = FONTS[kind];
  ruler ??= el("canvas").getContext("2d");
  if (ruler) ruler.font = `${font}px ${getComputedStyle(document.body).fontFamily}`;
  const broken = [""];
  for (const word of words.match(/\S{1,40}\s*/gu) ?? []) {
    const longer = broken[broken.length - 1] + word;
    if ((ruler?.measureText(longer).width ?? 0) > width * OTHER_FONTS) broken.push(word);
    else broken[broken.length - 1] = longer;
  }
  const spans = broken.map((line, at) => svg("tspan", { x: 0, y: Math.round(font * (1 + LINE * at)) }, new Text(line)));
  const element = svg("text", { class: kind, style: `font-size: ${font}px` }, ...spans);
  return { element, height: font * LINE * broken.length };
}

/** Texts that take turns in one place. @param {ReturnType<typeof lines>[]} texts */
const block = (texts) => ({
  parts: texts.map((text) => text.element),
  height: Math.max(...texts.map((text) => text.height)),
});

/** One under the other. @param {{parts: Element[], height: number}[]} rows */
function stacked(rows) {
  let y = MARGIN - 4;
  const blocks = rows.map(({ parts, height }) => {
    const group = svg("g", { transform: `translate(${MARGIN} ${y})` }, ...parts);
    y += Math.ceil(height) + 8;
    return group;
  });
  return { blocks, height: y + 4 };
}
