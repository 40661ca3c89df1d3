// The Flow pane: asks for a film of the part of the run that the user has chosen, while the pane is open.
import { newestOnly, post, reason } from "../../api.js";
import { $, $$ } from "../../dom.js";
import { same } from "../../scenario.js";
import { setView, subscribe } from "../../state.js";
import { openTab } from "../tabs.js";
import { keyOf, leftOutOf } from "./contents.js";
import { play, setUpPlayer, showFilm } from "./player.js";
import { saveFilm } from "./save.js";

const START = { epoch: 0, step: 0, replica: 0 };
const panel = $("#panel-flow");
const speed = /** @type {HTMLSelectElement} */ ($("#flow-speed"));
const placeBoxes = /** @type {HTMLInputElement[]} */ ($$("#flow-place input"));

/** @type {{scenario: Scenario, colour: string, name: string} | null} */
let wanted = null;
/** @type {Place} */
let place = START;
/** @type {{asked: unknown, place: Place} | null} */
let shown = null;
let playsOnceLoaded = false;

export function setUpFlow() {
  setUpPlayer((next) => {
    playsOnceLoaded = true;
    if (next) moveTo(next);
  });
  for (const box of placeBoxes) {
    box.onchange = () => {
      const typed = Math.min(Math.round(box.valueAsNumber), Number(box.max)) - Number(box.min);
      moveTo({ ...place, [box.name]: Math.max(0, typed || 0) });
    };
  }
  for (const invitation of $$(".invite-play")) invitation.onclick = playFlow;
  subscribe(() => {
    if (openTab() === "flow") return;
    playsOnceLoaded = false;
    play(false);
  });
  addEventListener("refreshed", () => document.body.dataset.state === "refused" && play(false));
}

/** Opens the pane, and plays as soon as there is a film. */
function playFlow() {
  playsOnceLoaded = true;
  if (openTab() === "flow") update();
  else setView({ tab: "flow" });
  $("#flow-play").focus({ preventScroll: true });
  $("#lower").scrollIntoView({ block: "nearest" });
}

/** To call whenever the other plots are drawn. @param {Scenario} scenario @param {string} colour @param {string} name */
export function showFlow(scenario, colour, name) {
  if (!same(scenario.data?.size, wanted?.scenario.data?.size)) place = START;
  wanted = { scenario, colour, name };
  if (!same(shown?.asked, wanted)) panel.dataset.state = "busy";
  update();
}

/** @param {Place} next */
function moveTo(next) {
  place = next;
  panel.dataset.state = "busy";
  update();
}

const update = newestOnly(async () => {
  if (openTab() !== "flow" || !wanted) return;
  const [asked, at] = [wanted, place];
  if (!same(shown?.asked, asked) || shown?.place !== at) {
    const { name, ...body } = asked;
    try {
      show(await post("ui/flow", { ...body, ...at }), name, shown?.place !== at);
      shown = { asked, place: at };
    } catch (error) {
      show({ film: null, why_not: reason(error) }, name, true);
      shown = null;
    }
  }
  if (asked !== wanted || at !== place) return;
  panel.dataset.state = "ready";
  if (!playsOnceLoaded) return;
  playsOnceLoaded = false;
  panel.scrollIntoView({ block: "nearest" });
  if (!$("#flow").hidden) play(true);
});

/** @param {FlowAnswer} answer @param {string} name Of the pipeline. @param {boolean} hasMoved */
function show({ film, why_not }, name, hasMoved) {
  Object.assign($("#no-flow"), { hidden: !why_not, textContent: why_not });
  $("#flow").hidden = !film;
  if (film) {
    showPlace(film);
    showNotes(film);
    $("#flow-save").onclick = () => saveFilm(film, name, Number(speed.value));
  }
  showFilm(film, hasMoved);
}

/** @param {FlowFilm} film */
function showPlace({ start, next, epochs, steps, replicas, step_noun }) {
  $("#flow-place").hidden = !next && same(start, START) && !replicas;
  $("#flow-step-noun").textContent = step_noun;
  const counts = { epoch: epochs, step: Math.max(steps, start.step + 1), replica: replicas };
  for (const box of placeBoxes) {
    const name = /** @type {keyof Place} */ (box.name);
    box.max = String(counts[name] - 1 + Number(box.min));
    box.value = String(start[name] + Number(box.min));
    box.style.width = `${box.max.length + 4.5}ch`;
    if (box.parentElement) box.parentElement.hidden = !counts[name];
  }
}

/** What is left out, which is always said, and how to read the picture. @param {FlowFilm} film */
function showNotes(film) {
  const [leftOut, hints] = [leftOutOf(film), [...keyOf(film), "Click a row or a station to watch it."]];
  $("#flow-note").textContent = leftOut.join(" ");
  $("#flow-how").textContent = hints.slice(0, 2 - leftOut.length).join(" ");
}
