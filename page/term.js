// Reads a rewrite system's term, and draws it as a tree.

import { counted, element, panel } from "./dom.js";

const MOST_PARTS = 200;

/** @typedef {{label: string, parts: Term[]}} Term */

/**
 * `.` binds tighter than `||`. A process's arguments follow its name without a space.
 * @param {string} text
 */
function parseTerm(text) {
  const words = (text.match(/\|\||[.()]|[^\s.|()]+(?:\([^()]*\))?/g) ?? []).reverse();
  /**
   * @param {string} label
   * @param {() => Term} part
   * @returns {Term}
   */
  const joined = (label, part) => {
    const parts = [part()];
    while (words.at(-1) === label && words.pop()) parts.push(part());
    return parts.length > 1 ? { label, parts } : parts[0];
  };
  /** @returns {Term} */
  const atom = () => {
    const label = words.pop() ?? "0";
    if (label !== "(") return { label, parts: [] };
    const inner = group();
    words.pop();
    return inner;
  };
  const group = () => joined("||", () => joined(".", atom));
  return group();
}

/**
 * Marks the processes that the step has made.
 * @param {string} title
 * @param {string} text
 * @param {string | undefined} before
 */
export function termPanel(title, text, before) {
  /** @type {Map<string, number>} */
  const old = new Map();
  const count = (/** @type {Term} */ term) => {
    old.set(term.label, (old.get(term.label) ?? 0) + 1);
    term.parts.forEach(count);
  };
  count(parseTerm(before ?? text));
  /**
   * @param {Term} term
   * @param {boolean} isActive
   * @returns {HTMLElement}
   */
  const draw = ({ label, parts }, isActive) => {
    if (parts.length === 0) {
      const left = old.get(label) ?? 0;
      old.set(label, left - 1);
      return element("li", "", element("span", `leaf ${left > 0 ? "" : "changed"} ${isActive ? "active" : ""}`, label));
    }
    const drawn = parts.slice(0, MOST_PARTS).map((part, at) => draw(part, isActive && (label === "||" || at === 0)));
    const more =
      parts.length > MOST_PARTS && element("li", "quiet", `… ${counted(parts.length - MOST_PARTS, "more part")}`);
    const name = element("span", "operator", label === "||" ? "|| in parallel" : ". in sequence");
    return element("li", "", name, element("ul", "", drawn, more));
  };
  const legend = element("p", "quiet", "Bold processes can move, and marked ones are new.");
  return panel(title, element("ul", "tree", draw(parseTerm(text), true)), legend);
}

/**
 * The shared variables after some steps, each of which has only those that it changed.
 * @param {{variables: Record<string, string>}[]} steps
 */
export function sharedPanel(steps) {
  const values = new Map(steps.flatMap((step) => Object.entries(step.variables)));
  const changed = steps.length > 1 ? Object.keys(steps[steps.length - 1].variables) : [];
  const rows = [...values].map(([name, value]) =>
    element("tr", changed.includes(name) ? "changed" : "", element("th", "", name), element("td", "", value)),
  );
  return rows.length > 0 && panel("Shared variables", element("table", "variables", rows));
}
