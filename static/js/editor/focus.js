// Cards are rebuilt when the pipeline changes shape. This carries the focus and the open folds over to the new ones.
import { $, $$ } from "../dom.js";

const FOCUSABLE = "button:enabled, input, select";

/** @param {Element} card */
const titleOf = (card) => $("h2", card).textContent;

/** What a control is, wherever its card stands. @param {Element} control */
const roleOf = (control) => control.id.replace(/\d+/, "") || control.getAttribute("aria-label") || control.textContent;

/** @param {HTMLElement} parent @param {HTMLElement[]} children */
export function replaceKeepingFocus(parent, children) {
  const before = $$(".card", parent);
  const focused = document.activeElement;
  const index = before.findIndex((card) => card.contains(focused));
  const open = before.filter((card) => card.classList.contains("open")).map(titleOf);
  parent.replaceChildren(...children);

  const cards = $$(".card", parent);
  for (const card of cards) if (open.includes(titleOf(card))) $(".unfold", card).click();
  if (!focused || index < 0) return;
  const nearest = cards.toSorted((a, b) => Math.abs(cards.indexOf(a) - index) - Math.abs(cards.indexOf(b) - index));
  const card = nearest.find((each) => titleOf(each) === titleOf(before[index])) ?? nearest[0];
  const controls = $$(FOCUSABLE, card ?? $("#editor"));
  (controls.find((each) => roleOf(each) === roleOf(focused)) ?? controls[0]).focus({ preventScroll: true });
}

/** Its buttons are one stop of the Tab key, and the arrows to the sides go through them.
 * @param {HTMLElement} bar @param {string} name */
export function makeToolbar(bar, name) {
  for (const part of $$(FOCUSABLE, bar).slice(1)) part.tabIndex = -1;
  bar.setAttribute("role", "toolbar");
  bar.setAttribute("aria-label", name);
  bar.onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const parts = $$(FOCUSABLE, bar);
    if (step) parts.at((parts.indexOf(/** @type {HTMLElement} */ (target)) + step) % parts.length)?.focus();
  };
}
