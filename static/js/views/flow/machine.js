// Draws what stays the same in all frames: stations, boxes, and the ways between them.
import { $$, grouped, svg } from "../../dom.js";
import { HEAD, middleOf } from "./layout.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Box} Box */

// In a box that never holds anything, around its middle.
const PASSES = "M-5 0h10m-4-4l4 4-4 4";
/** @type {Record<string, string>} */
const GLYPHS = { repeat: "M5 1.5a5.2 5.2 0 11-1-4.8M5-6.5v4h-4", join: "M-6-5l5 5-5 5M-1 0h7m-3-3l3 3-3 3" };

/** @param {string} words @param {Json} attributes */
export const text = (words, attributes) => svg("text", attributes, document.createTextNode(words));

/** @param {FlowFilm} film @param {Layout} layout */
export function drawMachine(film, layout) {
  const inOrder = [...layout.boxes].sort((a, b) => a.station - b.station);
  /** Those that lead into a box. @param {Box} box */
  const feeders = (box) => {
    const earlier = inOrder.filter((each) => each.station < box.station && overlap(each, box));
    return earlier.filter((each) => !earlier.some((later) => later.station > each.station && overlap(later, each)));
  };
  const firsts = inOrder.filter((box) => !feeders(box).length);
  const repeats = inOrder.filter((box) => film.stations[box.station].role === "repeat");
  return svg(
    "g",
    {},
    ...inOrder.flatMap((box) => feeders(box).map((from) => wire(layout, from, box))),
    ...(layout.gutter ? firsts.flatMap((box) => laneStart(film, layout, box, firsts.length > 1)) : []),
    ...repeats.flatMap((box) =>
      firsts.filter((first) => first !== box && overlap(first, box)).map((first) => wayBack(layout, box, first)),
    ),
    ...layout.stations.map((place) => station(film, layout, place)),
  );
}

/** @param {Box} one @param {Box} other */
const overlap = (one, other) => one.lanes[0] < other.lanes[1] && other.lanes[0] < one.lanes[1];

/** @param {Layout} layout @param {number[]} from @param {number[]} to */
function curve({ downwards }, [x0, y0], [x1, y1]) {
  const bend = downwards
    ? `${x0} ${(y0 + y1) / 2} ${x1} ${(y0 + y1) / 2}`
    : `${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1}`;
  return `M${x0} ${y0}C${bend} ${x1} ${y1}`;
}

/** @param {{downwards: boolean}} layout @param {Box} box */
const entry = ({ downwards }, box) => (downwards ? [middleOf(box)[0], box.y] : [box.x, middleOf(box)[1]]);

/** @param {Layout} layout @param {Box} from @param {Box} to */
function wire(layout, from, to) {
  const start = layout.downwards ? [middleOf(from)[0], from.y + from.height] : [from.x + from.width, middleOf(from)[1]];
  const head = layout.downwards ? "m-4-6l4 5 4-5" : "m-6-4l5 4-5 4";
  return svg("path", {
    class: "wire",
    "data-boxes": `${from.index} ${to.index}`,
    d: curve(layout, start, entry(layout, to)) + head,
  });
}

/** The lanes part from one point, since all read the same stored data.
 * @param {FlowFilm} film @param {Layout} layout @param {Box} box @param {boolean} parts */
function laneStart(film, layout, box, parts) {
  if (film.boxes[box.index].source) return sourceStart(film.boxes[box.index], layout, box);
  const [x, y] = entry(layout, box);
  const words = film.boxes[box.index].lane_name.split(", ");
  const top = Math.min(...layout.boxes.map((each) => each.band[0]));
  const [root, parted] = layout.downwards
    ? [
        [layout.width / 2, 1],
        [x, 13],
      ]
    : [
        [2, (top + layout.height) / 2],
        [26, y],
      ];
  const names = words.map((word, line) =>
    text(
      word,
      layout.downwards
        ? { class: "lane middle", x, y: 25 + 12 * line }
        : { class: "lane", x: 28, y: y - 5 + 17 * line },
    ),
  );
  const d = parts ? `${curve(layout, root, parted)}${layout.downwards ? "" : `H${x}`}` : `M${parted}H${x}`;
  return [svg("path", { class: "wire", d }), ...names];
}

/** A source has data of its own, so its lane starts by itself, at a bar of its colour.
 * @param {FlowBox} lane @param {Layout} layout @param {Box} box */
function sourceStart({ lane_name, source, source_fill }, { downwards, gutter }, box) {
  const [[x, y], room] = [entry({ downwards }, box), downwards ? box.band[1] - box.band[0] - 8 : gutter - 6];
  const copy = lane_name.slice(0, -source.length).split(", ").filter(Boolean);
  const brief =
    copy.length > 1
      ? copy.map((each) =>
          each
            .replace(/^(\w)\w+ (\d+)$/, "$1$2")
            .slice(0, 5)
            .toLowerCase(),
        )
      : copy;
  const letters = [...source];
  const most = Math.floor(room / 7.2);
  const name = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : source;
  const [place, level] = downwards ? [{ class: "lane middle", x }, 19] : [{ class: "lane", x: 4 }, y];
  return [
    svg("rect", { x: downwards ? x - room / 2 : 4, y: level - 2, width: room, height: 4, rx: 2, fill: source_fill }),
    svg(
      "text",
      { ...place, class: `${place.class} source`, y: level - 6 },
      svg("title", {}, new Text(source)),
      new Text(name),
    ),
    text(brief.join(" "), { ...place, y: level + 14 }),
  ];
}

/** @param {Layout} layout @param {Box} from @param {Box} to */
function wayBack({ downwards }, from, to) {
  const [[x0, y0], [x1, y1], side] = [middleOf(from), middleOf(to), from.band[1] - 3];
  const d = downwards
    ? `M${from.x + from.width} ${y0}H${side - 5}q5 0 5-5V${y1 + 5}q0-5-5-5H${to.x + to.width}m6-4l-5 4 5 4`
    : `M${x0} ${from.y + from.height}V${side - 5}q0 5-5 5H${x1 + 5}q-5 0-5-5V${to.y + to.height}m-4 6l4-5 4 5`;
  return svg("path", { class: "way-back", "data-box": from.index, d });
}

/** @param {FlowFilm} film @param {Layout} layout @param {Layout["stations"][number]} place */
function station(film, layout, { index, x, y, width, height }) {
  const { name, size, detail, role } = film.stations[index];
  const [title, middle] = [
    svg("tspan", { class: "name" }, new Text(`${name} `)),
    { class: "middle", x: x + width / 2, y: 15 },
  ];
  const below = layout.head === HEAD ? { x: middle.x, y: 29 } : {};
  const words = layout.downwards || layout.head === HEAD ? detail : size ? grouped(size) : "";
  const heading = svg(
    "text",
    layout.downwards ? { x: 4, y: y + 15 } : middle,
    title,
    svg("tspan", { class: "detail", ...below }, new Text(words)),
  );
  return svg(
    "g",
    {
      class: `station is-${role}`,
      "data-station": index,
      role: "button",
      tabindex: 0,
      "aria-label": `${name} ${detail}`.trim(),
    },
    svg("rect", { class: "band", x: x + 1, y: y + 1, width: width - 2, height: height - 2, rx: 8 }),
    heading,
    ...layout.boxes.filter((box) => box.station === index).map((box) => drawBox(film, layout, box)),
  );
}

/** @param {FlowFilm} film @param {Layout} layout @param {Box} box */
function drawBox(film, layout, box) {
  const { index, x, y, width, height, grid } = box;
  const [role, [across, down]] = [film.stations[box.station].role, middleOf(box)];
  const group = svg(
    "g",
    { class: "box", "data-box": index },
    svg("rect", { x, y, width, height, rx: grid.lines ? 8 : 12 }),
  );
  if (role === "deal") {
    group.append(
      text(film.boxes[index].lane_name.split(", ").at(-1) ?? "", { class: "lane middle", x: across, y: down + 4 }),
    );
  } else if (!grid.lines) {
    const transform = `translate(${across} ${down}) rotate(${layout.downwards && role !== "repeat" ? 90 : 0})`;
    group.append(svg("path", { class: "glyph", transform, d: GLYPHS[role] ?? PASSES }));
  }
  return group;
}

/** Lights the way that a frame takes. @param {Element} picture @param {FlowFilm} film @param {FlowFrame} frame */
export function markRoute(picture, film, { route, kind }) {
  const hops = route.slice(1).map((box, index) => `${route[index]} ${box}`);
  for (const wire of $$(".wire", picture)) wire.classList.toggle("busy", hops.includes(wire.dataset.boxes ?? ""));
  for (const box of $$(".box", picture)) box.classList.toggle("busy", route.includes(Number(box.dataset.box)));
  const own = film.boxes[route[0]];
  const nearest = $$(".way-back", picture).find((way) => {
    const box = film.boxes[Number(way.dataset.box)];
    return kind === "again" && box.first_lane === own.first_lane && box.station >= own.station;
  });
  for (const way of $$(".way-back", picture)) way.classList.toggle("busy", way === nearest);
}
