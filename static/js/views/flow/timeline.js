// Values that change over time, written as SMIL: that plays inside an <img>, and is half as long as CSS keyframes.
import { svg } from "../../dom.js";

/** @typedef {[number, string][]} Keys Each value with its time, in order. */

/** Holds the last value until `time`, and then has another at once. @param {Keys} keys @param {number} time @param {string} value */
export function jump(keys, time, value) {
  if (!time) keys.length = 0;
  const last = keys.at(-1);
  if (last) keys.push([time, last[1]]);
  keys.push([time, value]);
}

/** Without those that change nothing. @param {Keys} keys */
function needed(keys) {
  const distinct = keys.filter((key, at) => String(key) !== String(keys[at - 1]));
  return distinct.filter(
    (key, at) => ![0, 1].some((part) => [-1, 1].every((by) => distinct[at + by]?.[part] === key[part])),
  );
}

/** @param {string} tag @param {Json} attributes @param {Keys} keys @param {number} total Milliseconds. */
function looping(tag, attributes, keys, total) {
  return svg(tag, {
    ...attributes,
    values: keys.map(([, value]) => value).join(";"),
    keyTimes: keys.map(([time]) => Number((time / total).toFixed(5))).join(";"),
    dur: `${total / 1000}s`,
    repeatCount: "indefinite",
  });
}

/** Moves an attribute evenly from key to key. Where nothing plays it keeps the first value. A transform is a translation.
 * @param {Element} element @param {string} attributeName @param {Keys} keys @param {number} total */
export function glide(element, attributeName, keys, total) {
  const [first, isPlace] = [keys[0][1], attributeName === "transform"];
  element.setAttribute(attributeName, isPlace ? `translate(${first})` : first);
  if (keys.every(([, value]) => value === first)) return;
  const all = needed([[0, first], ...keys, [total, keys[keys.length - 1][1]]]);
  const kind = isPlace ? { attributeName, type: "translate" } : { attributeName };
  element.append(looping(isPlace ? "animateTransform" : "animate", kind, all, total));
}

/** Shows an element only in some frames.
 * @param {Element} element @param {Set<number>} frames @param {number[]} starts Of all frames. @param {number} total */
export function showIn(element, frames, starts, total) {
  /** @type {Keys} */
  const keys = starts.map((time, frame) => [time, frames.has(frame) ? "inline" : "none"]);
  const changes = keys.filter(([, value], at) => value !== keys[at - 1]?.[1]);
  if (!frames.has(0)) element.setAttribute("display", "none");
  if (changes.length > 1)
    element.append(looping("animate", { attributeName: "display", calcMode: "discrete" }, changes, total));
}
