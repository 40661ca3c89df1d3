// Plays a film. It fetches nothing, so it can as well play one that came with the page.
import { $, $$, grouped } from "../../dom.js";
import { clearHighlight, highlightRows } from "../highlight.js";
import { movesRow } from "./contents.js";
import { showPicture } from "./picture.js";
import { FRAME_MS, lengthOf, MOVING } from "./tracks.js";

const BY_HAND_MS = 450;
const HURRY = 8; // so much faster pass the frames that concern neither the followed row nor the enlarged station
const scrubber = /** @type {HTMLInputElement} */ ($("#flow-scrubber"));
const followBox = /** @type {HTMLInputElement} */ ($("#flow-follow"));
const speed = /** @type {HTMLSelectElement} */ ($("#flow-speed"));

/** @type {import("./picture.js").Showing | null} */
let showing = null;
let timer = 0;
/** @type {(place?: Place) => void} */
let goOn = () => {};

/** @param {(place?: Place) => void} playFrom Plays the window that starts there, or else the one on its way, once it has come. */
export function setUpPlayer(playFrom) {
  goOn = playFrom;
  $("#flow-play").onclick = () => play(!timer);
  $("#flow-back").onclick = () => step(-1);
  $("#flow-on").onclick = () => step(1);
  $("#flow-whole").onclick = () => enlarge(null);
  scrubber.oninput = () => {
    play(false);
    go(scrubber.valueAsNumber, BY_HAND_MS / 2);
  };
  followBox.oninput = () => follow(Number.isInteger(followBox.valueAsNumber) ? followBox.valueAsNumber : null);
  $("#flow").onkeydown = onKey;
  followClicks();
  new ResizeObserver(() => requestAnimationFrame(() => showing && showPicture(showing))).observe($("#flow-stage"));
}

/** The chips are drawn anew for each frame, so the one that was pressed may be gone when the click ends. */
function followClicks() {
  /** @type {Element | null} */
  let pressed = null;
  const stage = $("#flow-stage");
  stage.onpointerdown = (event) => {
    pressed = event.target instanceof Element ? event.target.closest("[data-row], .station") : null;
  };
  stage.onclick = (event) => {
    const target = pressed ?? (event.target instanceof Element && event.target.closest(".station"));
    pressed = null;
    if (!(target instanceof SVGElement)) return;
    if (target.dataset.station) return toggleStation(target);
    followBox.value = Number(target.dataset.row) === showing?.followed ? "" : (target.dataset.row ?? "");
    follow(followBox.value ? Number(followBox.value) : null);
  };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
  const isTyping = target.matches("input, select");
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (target instanceof SVGElement && (key === "Enter" || key === " ")) toggleStation(target);
  else if (key === " " && (target === scrubber || target.id === "flow-stage")) play(!timer);
  else if (by && !isTyping) step(by);
  else if (key === "Escape" && showing && showing.enlarged !== null) enlarge(null);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {SVGElement} station */
function toggleStation(station) {
  const index = Number(station.dataset.station);
  enlarge(index === showing?.enlarged ? null : index);
}

/** @param {number | null} station */
function enlarge(station) {
  if (!showing) return;
  const focused = station ?? showing.enlarged;
  showing.enlarged = station;
  explain();
  go(station === null || matters(showing.frame) ? showing.frame : (neighbour(1) ?? showing.frame));
  $$(`#flow-picture [data-station="${focused}"]`)[0]?.focus({ preventScroll: true });
}

function explain() {
  const station = showing?.film.stations[showing.enlarged ?? -1];
  $("#flow-about").hidden = !station;
  $("#flow-about h3").textContent = station?.name ?? "";
  $("#flow-about p").textContent = station?.about ?? "";
}

/** @param {number | null} row */
function follow(row) {
  if (!showing) return;
  showing.followed = row;
  if (row === null) clearHighlight();
  go(showing.frame);
}

/** Whether a frame concerns the followed row and the enlarged station. @param {number} index */
function matters(index) {
  if (!showing) return false;
  const { film, followed, enlarged } = showing;
  const frame = film.frames[index];
  const isAt = (/** @type {number} */ box) =>
    film.boxes[box].station === enlarged && $$(`#flow-picture .box[data-box="${box}"]`).length > 0;
  const restarts = frame.kind === "again" && film.stations[enlarged ?? -1]?.role === "repeat";
  return (
    (followed === null || movesRow(film, frame, followed)) && (enlarged === null || restarts || frame.route.some(isAt))
  );
}

/** The nearest frame that matters, in one direction. @param {number} by */
function neighbour(by) {
  for (let index = (showing?.frame ?? 0) + by; showing?.film.frames[index]; index += by)
    if (matters(index)) return index;
  return null;
}

/** @param {number} by */
function step(by) {
  play(false);
  if (showing) go(neighbour(by) ?? (by < 0 ? 0 : showing.film.frames.length - 1), BY_HAND_MS);
}

/** @param {boolean} on @returns {void} */
export function play(on) {
  clearTimeout(timer);
  timer = 0;
  $("#flow-play").textContent = on && showing ? "Pause" : "Play";
  $("#flow-sentence").setAttribute("aria-live", on ? "off" : "polite"); // a sentence a second is too much to hear
  if (!on) return;
  if (!showing) return goOn();
  const { film, frame } = showing;
  if (frame < film.frames.length - 1) return advance();
  if (film.next) return goOn(film.next);
  go(0);
  timer = setTimeout(advance, FRAME_MS / Number(speed.value));
}

/** @returns {void} */
function advance() {
  if (!showing || showing.frame === showing.film.frames.length - 1) return play(false);
  const next = showing.frame + 1;
  const ms = lengthOf(showing.film.frames[next]) / Number(speed.value) / (matters(next) ? 1 : HURRY);
  go(next, ms * MOVING);
  timer = setTimeout(advance, ms);
}

/** @param {number} index @param {number} [ms] */
function go(index, ms) {
  if (!showing) return;
  const { film, followed } = showing;
  showing.frame = index;
  $("#flow-sentence").textContent = film.frames[index].sentence + ending(film, index, followed);
  scrubber.value = String(index);
  scrubber.setAttribute("aria-valuetext", `${index + 1} of ${film.frames.length}`);
  showPicture(showing, ms);
  if (followed !== null) highlightRows(() => [followed]);
}

/** @param {FlowFilm} film @param {number} index @param {number | null} followed */
function ending(film, index, followed) {
  if (followed !== null && !film.frames.some((frame) => movesRow(film, frame, followed))) {
    return ` Row ${grouped(followed)} is not seen to move in this part of the run.`;
  }
  if (index < film.frames.length - 1) return "";
  return film.next ? " The run goes on: press Play for more." : " The run ends here.";
}

/** Another film keeps the place in the run, the followed row and the enlarged station, where it has them.
 * @param {FlowFilm | null} film @param {boolean} [fromItsStart] */
export function showFilm(film, fromItsStart = false) {
  const last = showing;
  if (!film) {
    showing = null;
    return play(false);
  }
  const names = (/** @type {FlowFilm} */ each) => each.stations.map((station) => station.name).join();
  const enlarged = last && names(last.film) === names(film) ? last.enlarged : null;
  showing = { film, frame: 0, enlarged, followed: followBox.value ? Number(followBox.value) : null };
  scrubber.max = String(film.frames.length - 1);
  explain();
  go(last && !fromItsStart ? samePlace(last.film, last.frame, film) : 0);
}

/** The frame that is as far into the same step. @param {FlowFilm} last @param {number} index @param {FlowFilm} film */
function samePlace(last, index, film) {
  const { epoch, step } = last.frames[index];
  const inStep = (/** @type {FlowFilm} */ { frames }) =>
    [...frames.keys()].filter((at) => frames[at].epoch === epoch && frames[at].step === step);
  const own = inStep(film);
  return own[inStep(last).indexOf(index)] ?? own.at(-1) ?? 0;
}
