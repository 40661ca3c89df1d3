// Makes a picture independent of the page: it gets the styles that it has there as a sheet of its own.
import { $$, el, svg } from "../../dom.js";

const PROPERTIES = [
  ...["fill", "fill-opacity", "opacity", "paint-order"],
  ...["stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
  ...["font-family", "font-size", "font-weight", "text-anchor", "text-decoration-line"],
];
const FOR_THE_PAGE = /^(class|style|role|tabindex|data-.*)$/;

/** @param {SVGElement} picture With the id and the classes that the page's styles know. */
export function takeStyles(picture) {
  const unseen = el("div", { hidden: true }, picture);
  document.body.append(unseen);
  /** @type {Map<Element | null, string[]>} */
  const styles = new Map();
  for (const element of [picture, ...$$("*", picture)]) {
    const style = getComputedStyle(element);
    styles.set(
      element,
      PROPERTIES.map((name) => `${name}:${style.getPropertyValue(name)}`),
    );
  }
  unseen.remove();

  /** @type {string[]} */
  const rules = [];
  for (const [element, style] of styles) {
    if (!element) continue;
    const rule = style.filter((each) => !styles.get(element.parentElement)?.includes(each)).join(";");
    for (const name of element.getAttributeNames()) if (FOR_THE_PAGE.test(name)) element.removeAttribute(name);
    if (rule && !rules.includes(rule)) rules.push(rule);
    if (rule) element.setAttribute("class", `f${rules.indexOf(rule)}`);
  }
  picture.removeAttribute("id");
  picture.append(svg("style", {}, new Text(rules.map((rule, index) => `.f${index}{${rule}}`).join(""))));
}

/** Lengths are cut to two decimals. @param {SVGElement} picture */
export function fileOf(picture) {
  for (const element of $$("rect, text, path, polyline", picture))
    for (const each of element.attributes) each.value = each.value.replace(/(\.\d\d)\d+/g, "$1");
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}
