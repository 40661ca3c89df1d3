// When Plotly draws. It is too slow for a moving hand, and its script holds up the page as it starts. So a sketch stands
// in, and Plotly catches up once it is wanted: for a tooltip, or for a plot that cannot be sketched.
import { $, $$, el } from "../dom.js";
import { showNotice } from "../shell/notice.js";
import { subscribe } from "../state.js";

const REST_MS = 500; // of a hand that is still on its slider
const LET_GO_MS = 120;
const POINTING_MS = 250; // a pointer that only crosses a plot wants nothing of it

/** The drawings that Plotly owes, by frame. @type {Map<HTMLElement, () => Promise<void>>} */
const owed = new Map();
/** @type {Promise<unknown> | undefined} */
let compiling;
let holding = false;
let moved = false;
let timer = 0;

const script = () => new URL($("#plotly").getAttribute("content") ?? "", location.href).href;
const isLoaded = () => "Plotly" in window;

/** Fetches and compiles the script, which holds up nothing. */
function compile() {
  const link = el("link", { rel: "modulepreload", href: script() });
  if (!link.relList.supports(link.rel)) return Promise.resolve();
  compiling ??= new Promise((onload) => document.head.append(Object.assign(link, { onload, onerror: onload })));
  return compiling;
}

export async function loadPlotly() {
  if (isLoaded()) return;
  await compile();
  await import(script());
  wait();
}

export const shouldSketch = () => moved || !isLoaded();

/** @param {HTMLElement} frame @param {() => Promise<void>} [draw] Without it, the frame is owed nothing. */
export function drawLater(frame, draw) {
  if (draw) owed.set(frame, draw);
  else owed.delete(frame);
  wait();
}

/** @param {unknown} error */
export function notDrawn(error) {
  reportError(error);
  showNotice("plotly", "The plots could not be drawn in full.", { label: "Reload", run: () => location.reload() });
}

function wait() {
  clearTimeout(timer);
  if (isLoaded()) timer = setTimeout(() => catchUp().catch(notDrawn), holding ? REST_MS : LET_GO_MS);
}

/** One plot at a time, so that a hand that moves again does not wait for them all. */
async function catchUp() {
  const own = timer;
  for (const [frame, draw] of owed) {
    if (timer !== own) return;
    owed.delete(frame);
    await draw();
    await new Promise((resolve) => setTimeout(resolve));
  }
  if (timer === own) moved = holding;
}

/** The script starts only while the pointer is still on a plot, and so never under a hand that is back at the cards. */
function loadWhenPointedAt() {
  let resting = 0;
  const isPointing = () => $$(".sketched .stage:hover").length && !$$("#editor [data-typed]").length;
  const load = () => compile().then(() => (isPointing() ? loadPlotly().catch(notDrawn) : undefined));
  for (const type of ["pointermove", "pointerup"]) {
    addEventListener(type, ({ target }) => {
      clearTimeout(resting);
      if (!isLoaded() && target instanceof Element && target.closest(".stage")) resting = setTimeout(load, POINTING_MS);
    });
  }
}

export function followTheHand() {
  if ($$("#plotly").length) loadWhenPointedAt(); // a report would be too large with it
  subscribe((change) => {
    holding = change === "live";
    moved ||= holding;
    wait();
  });
}
