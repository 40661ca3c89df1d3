// Where the stations and boxes of a film stand. It is a pure function of the film and the size, the same for all frames.
import { peaksOf } from "./contents.js";
import { chipOf, gridInHeight, gridInWidth, narrower, textWidth } from "./grids.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {import("./grids.js").Grid} Grid */
/** @typedef {Rect & {index: number, station: number, lanes: [number, number], grid: Grid, band: [number, number]}} Box `band` is the room of its lanes. */
/** @typedef {{width: number, height: number, downwards: boolean, chip: import("./grids.js").Chip, gutter: number, head: number,
 *   stations: (Rect & {index: number})[], boxes: Box[]}} Layout */
/** @typedef {{stations: number[], boxes: {index: number, station: number, lanes: [number, number]}[], lanes: number,
 *   peaks: import("./contents.js").Peak[]}} Part */

const DOWNWARDS_BELOW = 560;
export const HEAD = 34; // a station's name and detail
const HEAD_LINE = 21; // both in one line
const LOW = 190; // a lower picture has only a name and a size over each station
const BESIDE_ENLARGED = 4; // items shown in the other stations
const GUTTER = 88; // where the lanes part, with their names
const LEAST_GAP = 16;
const LEAST_LANE = 40;
const LEAST_CHIP = 17;
const TOUCH = 44;
const WAY_BACK = 9; // for the arrow of a repeat

/** @param {FlowFilm} film @param {[number, number]} size @param {number | null} enlarged A station. @returns {Layout} */
export function layOut(film, size, enlarged) {
  const part = partInView(film, enlarged);
  const digits = Math.max(1, ...film.chips.ids.map((id) => String(id).length));
  const lay = size[0] < DOWNWARDS_BELOW ? downwards : rightwards;
  return lay(film, part, size, digits, enlarged !== null);
}

/** An enlarged station shows one lane, from where its items set out to where they next rest.
 * @param {FlowFilm} film @param {number | null} enlarged @returns {Part} */
function partInView(film, enlarged) {
  const own = film.boxes.filter((box) => enlarged === null || box.station === enlarged);
  const isWhole = enlarged === null || film.stations[enlarged].role === "deal";
  const first = Math.min(...own.map((box) => box.first_lane));
  const stop = Math.max(
    ...own.filter((box) => isWhole || box.first_lane === first).map((box) => box.first_lane + box.lanes),
  );
  let boxes = film.boxes
    .map(({ station, first_lane, lanes }, index) => {
      /** @type {[number, number]} */
      const span = [Math.max(first_lane, first) - first, Math.min(first_lane + lanes, stop) - first];
      return { index, station, lanes: span };
    })
    .filter(({ lanes }) => lanes[0] < lanes[1]);
  if (enlarged !== null) {
    const passing = ["pass", "repeat", "deal", "join", "filter"];
    const holders = boxes.map((box) => box.station).filter((station) => !passing.includes(film.stations[station].role));
    const [from, to] = [
      Math.max(...holders.filter((each) => each < enlarged)),
      Math.min(...holders.filter((each) => each > enlarged)),
    ];
    boxes = boxes.filter(({ station }) => from <= station && station <= to);
  }
  const peaks = peaksOf(film).map((peak, station) =>
    enlarged === null || station === enlarged || peak.slots <= BESIDE_ENLARGED
      ? peak
      : { ...peak, slots: BESIDE_ENLARGED, hasHidden: true },
  );
  return {
    peaks,
    stations: [...new Set(boxes.map((box) => box.station))].sort((a, b) => a - b),
    boxes,
    lanes: stop - first,
  };
}

/** Of a station's narrowest box. @param {Part} part @param {number} station */
const lanesOf = (part, station) =>
  Math.min(...part.boxes.filter((box) => box.station === station).map(({ lanes }) => lanes[1] - lanes[0]));

/** @param {FlowFilm} film @param {Part} part */
const wayBack = (film, part) => (part.stations.some((each) => film.stations[each].role === "repeat") ? WAY_BACK : 0);

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {FlowFilm} film @param {Part} part @param {[number, number]} size @param {number} digits @param {boolean} isEnlarged @returns {Layout} */
function rightwards(film, part, [width, height], digits, isEnlarged) {
  const { peaks } = part;
  const gutter = part.boxes.some(
    (box) =>
      film.boxes[box.index].lane_name && film.stations[box.station].role !== "deal" && box.station === part.stations[0],
  )
    ? GUTTER
    : 0;
  const [back, head] = [wayBack(film, part), height < LOW ? HEAD_LINE : HEAD];
  const lane = Math.max(LEAST_LANE + back, (height - head) / part.lanes);
  const heights = part.stations.map((station) => lane * lanesOf(part, station) - 4 - back);
  const names = part.stations.map((station) => {
    const { name, size, detail, role } = film.stations[station];
    const below = head === HEAD ? textWidth(detail, 9.5) : size && textWidth(`${name} ${size}`, 13);
    return Math.max(textWidth(name, 13), below, role === "deal" ? 70 : 0);
  });
  /** @param {Grid[]} grids */
  const widthsOf = (grids) => grids.map((grid, at) => Math.max(grid.width, names[at]));
  /** @param {Grid[]} grids */
  const spare = (grids) => width - gutter - sum(widthsOf(grids)) - LEAST_GAP * grids.length;

  const largest = Math.min(Math.max(isEnlarged ? 60 : 36, height / 9), Math.min(...heights) - 14);
  const isCrowded = part.stations.some((station) => peaks[station].hasHidden);
  const least = Math.max(LEAST_CHIP, isCrowded ? Math.min(isEnlarged ? 28 : 22, lane / 4) : 0);
  let [chip, grids] = [chipOf(0, digits), /** @type {Grid[]} */ ([])];
  for (let size = Math.floor(Math.max(largest, least)); size >= Math.floor(least); size--) {
    chip = chipOf(size, digits);
    grids = part.stations.map((each, at) =>
      gridInHeight(peaks[each], chip, heights[at], film.stations[each].role === "batch"),
    );
    if (spare(grids) >= LEAST_GAP * grids.length && grids.every((grid, at) => grid.height <= heights[at])) break;
  }
  while (spare(grids) < 0) {
    const smaller = grids.map(
      (grid, at) => grid.width > names[at] && narrower(grid, peaks[part.stations[at]], chip, heights[at]),
    );
    const widest = grids.reduce(
      (best, grid, at) => (smaller[at] && grid.width > (grids[best]?.width ?? 0) ? at : best),
      -1,
    );
    if (widest < 0) break;
    grids[widest] = smaller[widest] || grids[widest];
  }

  const gap = LEAST_GAP + Math.max(0, spare(grids)) / grids.length;
  const pitch = Math.max(lane, ...grids.map((grid, at) => (grid.height + 4 + back) / lanesOf(part, part.stations[at])));
  const bands = widthsOf(grids).map((each) => each + gap);
  const whole = head + pitch * part.lanes;
  const stations = part.stations.map((index, at) => ({
    index,
    x: gutter + sum(bands.slice(0, at)),
    y: 0,
    width: bands[at],
    height: whole,
  }));
  const boxes = part.boxes.map((box) => {
    const at = part.stations.indexOf(box.station);
    const [grid, band] = [grids[at], /** @type {[number, number]} */ (box.lanes.map((each) => head + each * pitch))];
    const own = film.stations[box.station].role === "deal" ? names[at] : grid.width;
    const [x, y] = [stations[at].x + (bands[at] - own) / 2, (band[0] + band[1] - back - grid.height) / 2];
    return { ...box, grid, band, x, y, width: own, height: grid.height };
  });
  return { width: gutter + sum(bands), height: whole, downwards: false, head, chip, gutter, stations, boxes };
}

/** @param {FlowFilm} film @param {Part} part @param {[number, number]} size @param {number} digits @param {boolean} isEnlarged @returns {Layout} */
function downwards(film, part, [width, height], digits, isEnlarged) {
  const { peaks } = part;
  const gutter =
    part.lanes > 1 &&
    part.boxes.some((box) => box.station === part.stations[0] && box.lanes[1] - box.lanes[0] < part.lanes)
      ? 40
      : 0;
  const [back, pitch] = [wayBack(film, part), width / part.lanes];
  /** @param {Grid} grid */
  const bandOf = (grid) => (grid.lines || part.lanes > 1 ? HEAD_LINE + grid.height + 3 : TOUCH);
  let [chip, grids] = [chipOf(0, digits), /** @type {Grid[]} */ ([])];
  for (let size = isEnlarged ? 38 : 30; size >= LEAST_CHIP; size--) {
    chip = chipOf(size, digits);
    const lines = size > LEAST_CHIP ? 4 : 2;
    grids = part.stations.map((each) =>
      gridInWidth(peaks[each], chip, pitch * lanesOf(part, each) - 4 - 2 * back, lines),
    );
    const showsAll = part.stations.every((each, at) => {
      const [grid, peak] = [grids[at], peaks[each]];
      return peak.hasHidden || (grid.columns * grid.lines >= peak.slots && grid.chips === peak.chips);
    });
    if ((showsAll || size < 20) && gutter + sum(grids.map(bandOf)) <= height) break;
  }
  const bands = grids.map(bandOf);
  const stations = part.stations.map((index, at) => ({
    index,
    x: 0,
    y: gutter + sum(bands.slice(0, at)),
    width,
    height: bands[at],
  }));
  const boxes = part.boxes.map((box) => {
    const at = part.stations.indexOf(box.station);
    const [grid, band] = [grids[at], /** @type {[number, number]} */ (box.lanes.map((each) => each * pitch))];
    const own = film.stations[box.station].role === "deal" ? Math.min(70, pitch - 4) : grid.width;
    const y = stations[at].y + (bands[at] === TOUCH ? 13 : HEAD_LINE);
    return { ...box, grid, band, x: (band[0] + band[1] - own) / 2, y, width: own, height: grid.height };
  });
  return { width, height: gutter + sum(bands), downwards: true, head: HEAD_LINE, chip, gutter, stations, boxes };
}

/** @param {Rect} rect @returns {[number, number]} */
export const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
