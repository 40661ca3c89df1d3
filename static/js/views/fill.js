// Any plot can fill the window. What lies behind it is then out of the keyboard's reach.
import { $, $$, icon } from "../dom.js";
import { subscribe } from "../state.js";

/** @type {HTMLElement[]} */
let covered = [];

/** @param {HTMLElement} element @returns {HTMLElement[]} All that is neither around it nor in it. */
function besides(element) {
  const parent = element.parentElement;
  if (!parent || element === document.body) return [];
  const others = $$(":scope > *", parent).filter((each) => each !== element && !each.matches("#notice, #announce"));
  return [...others, ...besides(parent)];
}

/** @param {HTMLElement} frame @param {boolean} filled */
function fill(frame, filled) {
  const [button, words] = [$("[data-fill]", frame), filled ? "Back to the page" : "Fill the window"];
  frame.classList.toggle("filled", filled);
  Object.assign(button, { title: words, ariaLabel: words }).replaceChildren(icon(filled ? "close" : "fill"));
  for (const each of covered) each.inert = false;
  covered = filled ? besides(frame) : [];
  for (const each of covered) each.inert = true;
}

function leave() {
  for (const frame of $$(".filled")) fill(frame, false);
}

export function setUpFill() {
  addEventListener("click", ({ target }) => {
    const frame = target instanceof Element && target.closest("[data-fill]")?.closest(".fillable");
    if (frame instanceof HTMLElement) fill(frame, !frame.classList.contains("filled"));
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && !$$(".menu[open]").length && leave(), { capture: true });
  subscribe((change) => change === "address" && leave());
}
