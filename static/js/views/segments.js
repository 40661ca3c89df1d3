// A row of buttons, one of which is pressed.
import { $$, button } from "../dom.js";

/**
 * @param {HTMLElement} group @param {Record<string, string>} labels By value.
 * @param {string} current @param {(value: string) => void} onChoose
 */
export function showSegments(group, labels, current, onChoose) {
  const values = Object.keys(labels);
  if (group.dataset.values !== values.join()) {
    group.dataset.values = values.join();
    group.replaceChildren(...values.map((value) => button(labels[value], () => onChoose(value))));
  }
  for (const [index, each] of $$("button", group).entries()) {
    each.setAttribute("aria-pressed", String(values[index] === current));
  }
}
