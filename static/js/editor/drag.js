// Dragging a card by its heading. Pointer events serve mouse, pen and touch; HTML's drag and drop has no touch.
import { $$ } from "../dom.js";

/** @param {HTMLElement} list @param {(from: number, to: number) => void} onDrop */
export function makeSortable(list, onDrop) {
  list.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const item = target.closest("header")?.parentElement;
    const isHandle =
      event.pointerType === "touch" ? target.closest(".grip, h2") : !target.closest("input, button:not(.grip)");
    if (item && event.button === 0 && isHandle && !$$(".grip[aria-disabled=true]", item).length)
      drag(list, item, event, onDrop);
  });
}

/**
 * @param {HTMLElement} list @param {HTMLElement} item @param {PointerEvent} start
 * @param {(from: number, to: number) => void} onDrop
 */
function drag(list, item, start, onDrop) {
  const items = $$(":scope > li", list);
  const boxes = items.map((each) => each.getBoundingClientRect());
  const from = items.indexOf(item);
  const height = boxes[from].height + Number.parseFloat(getComputedStyle(item).marginBottom);
  const listTop = list.getBoundingClientRect().top;
  const listening = new AbortController();
  let to = from;

  /** @param {PointerEvent} event */
  function move(event) {
    const moved = event.clientY - start.clientY + listTop - list.getBoundingClientRect().top; // the list may scroll
    // A card is passed once the leading edge of the dragged one is over its middle.
    const middles = boxes.map((box) => box.top + box.height / 2);
    const above = middles.filter((middle, index) => index < from && boxes[from].top + moved < middle).length;
    const below = middles.filter((middle, index) => index > from && boxes[from].bottom + moved > middle).length;
    to = from - above + below;
    list.classList.add("sorting");
    item.classList.add("dragged");
    items.forEach((each, index) => {
      const shift = index >= to && index < from ? height : index <= to && index > from ? -height : 0;
      each.style.translate = `0 ${each === item ? moved : shift}px`;
    });
  }

  /** @param {boolean} dropped */
  function end(dropped) {
    listening.abort();
    list.classList.remove("sorting");
    item.classList.remove("dragged");
    for (const each of items) each.style.translate = "";
    if (dropped) onDrop(from, to);
  }

  const { signal } = listening;
  item.setPointerCapture(start.pointerId);
  item.addEventListener("pointermove", move, { signal });
  item.addEventListener("pointerup", () => end(true), { signal });
  item.addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), { signal });
}
