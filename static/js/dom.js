// Building elements. Text always goes in as text, never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Json} properties Properties of the element; names with a hyphen, and `role`, are attributes.
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else Object.assign(element, { [name]: value });
  }
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @param {string} tag @param {Json} attributes @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "i", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));
}

/** @param {string} label @param {() => unknown} onclick @param {Json} properties */
export function button(label, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, label);
}

/** @param {string} name @param {string} label @param {() => unknown} onclick @param {Json} properties */
export function iconButton(name, label, onclick, properties = {}) {
  const named = { type: "button", className: "icon", "aria-label": label, title: label };
  return el("button", { ...named, onclick, ...properties }, icon(name));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement} */
export function $(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/** @param {string} selector @param {ParentNode} within */
export function $$(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} name */
export function openDialog(name) {
  const dialog = /** @type {HTMLDialogElement} */ ($(`#${name}-dialog`));
  dialog.showModal();
  return dialog;
}

/** Tell screen readers what just happened. @param {string} text */
export function announce(text) {
  $("#announce").textContent = text;
}

/** Not toLocaleString, whose first call holds up the first plot by 30 ms. @param {number} number */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}
