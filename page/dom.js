// Makes elements. Text only ever goes in as text nodes, so nothing of the user's becomes markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} E
 * @param {E} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (child) parent.append(child);
  }
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]> | string} properties Or its classes.
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const all = typeof properties === "string" ? { className: properties } : properties;
  return fill(Object.assign(document.createElement(tag), all), ...children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return fill(made, ...children);
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} more
 */
export function button(text, onclick, more = {}) {
  return element("button", { type: "button", onclick, ...more }, text);
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {number} chosen
 * @param {(position: number) => void} choose
 */
export function menu(name, options, chosen, choose) {
  const each = options.map((text, at) => element("option", { selected: at === chosen }, text));
  const made = element("select", { ariaLabel: name, onchange: () => choose(made.selectedIndex) }, each);
  return made;
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function panel(title, ...children) {
  return element("section", { className: "panel", ariaLabel: title }, element("h2", "", title), ...children);
}

/** @param {Verdict} verdict */
export function badge(verdict) {
  return element("span", `badge ${verdict}`, verdict);
}

/**
 * One of basl's sentences, in which backticks are around code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? element("code", "", piece) : piece));
}

/**
 * Makes a box that scrolls one that the keyboard can reach.
 * @param {string} name
 */
export function region(name) {
  return { tabIndex: 0, role: "region", ariaLabel: name };
}

/**
 * Draws part of the page again, and keeps the keyboard's place in it.
 * @param {HTMLElement} part
 * @param {() => void} draw
 */
export function keepingFocus(part, draw) {
  const controls = () => [...part.querySelectorAll("input, select, button")];
  const focused = controls().findIndex((control) => control === document.activeElement);
  draw();
  const again = controls()[focused] ?? part;
  if (focused >= 0 && again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * The class that gives a thread its colour.
 * @param {number} lane
 */
export function hue(lane) {
  return `hue${lane % 6}`;
}
