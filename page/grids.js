// Each abstraction's tables. The left operand runs down the side, and the right one across the top.

import { element, fill, menu, panel, region } from "./dom.js";

/** Above this many cells, an abstraction shows one operation at a time. */
const MOST_CELLS_AT_ONCE = 4000;

/** @param {Abstraction["operations"][0]} operation */
function grid({ name, columns }) {
  if (!columns) return element("p", "quiet", `${name} is too large to show. \`basl table\` prints it.`);
  const cell = (/** @type {string} */ text) => {
    const kind = text.includes("(any)") ? "vague" : /[ ,]|\.\./.test(text) ? "several" : "exact";
    return element(
      "td",
      kind,
      text.split(/(\S+\*)/).map((piece, at) => (at % 2 ? element("span", "overflow", piece) : piece)),
    );
  };
  const row = (/** @type {string} */ title, /** @type {number} */ at) =>
    element(
      "tr",
      "",
      element("th", "", title),
      columns.slice(1).map((column) => (at === 0 ? element("th", "", column[0]) : cell(column[at]))),
    );
  return element("table", "grid", columns[0].map(row));
}

/** @param {Abstraction} abstraction */
function abstractionPanel({ name, type, tokens, operations }) {
  const isLarge = operations.flatMap((operation) => operation.columns ?? []).flat().length > MOST_CELLS_AT_ONCE;
  const grids = element(
    "div",
    { className: "grids", ...region(name) },
    operations.slice(0, isLarge ? 1 : undefined).map(grid),
  );
  return panel(
    `${name} on ${type}`,
    element(
      "p",
      "",
      tokens.map((token) => element("span", "token", token)),
    ),
    isLarge &&
      menu(
        "Operation",
        operations.map((operation) => operation.name),
        0,
        (at) => fill(grids, grid(operations[at])),
      ),
    grids,
  );
}

/** @param {Data} data */
export function gridsView({ abstractions, legend }) {
  const meanings = element("pre", "quiet", legend.map(([, meaning]) => meaning).join("\n"));
  return element("div", "sheet", abstractions.map(abstractionPanel), meanings);
}
