// Shows a file's lines, with their syntax coloured.

import { element, fill, region } from "./dom.js";

const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class continue default do double else enum extends
  false final finally float for if implements import instanceof int interface long new null package
  private protected public record return short static super switch synchronized this throw throws true
  try var void volatile while action process init bad proc global`.split(/\s+/),
);
const PIECE =
  /(\/\/.*|\/\*[^]*?(?:\*\/|$))|("""[^]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)|(\d[\w.]*)|[\w$]+|[^\w$/"']+|[^]/g;

/** A line that is revealed is at least this far from the edges. */
const MARGIN = 40;
const NO_SOURCE = "basl has no source that it knows this code was made from. These lines have code.";
const PRESUMED = "A class file was checked. This source lies where its own should, and is not newer.";

/**
 * @param {string} text
 * @returns {(Node | string)[][]}
 */
function coloured(text) {
  /** @type {(Node | string)[][]} */
  const lines = [[]];
  for (const [piece, comment, string, number] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(PIECE)) {
    const kind = (comment && "comment") || ((string || number) && "literal") || (KEYWORDS.has(piece) && "keyword");
    piece.split("\n").forEach((part, at) => {
      if (at > 0) lines.push([]);
      lines[lines.length - 1].push(kind ? element("span", kind, part) : part);
    });
  }
  return lines;
}

export class Listing {
  /** @param {SourceFile} file */
  constructor(file) {
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
    /** @type {[number, (Node | string)[]][]} */
    const lines =
      file.text === null
        ? file.code.map((line) => [line, []])
        : coloured(file.text).map((pieces, at) => [at + 1, pieces]);
    for (const [number, pieces] of lines) {
      this.rows.set(
        number,
        element("div", "line", element("span", "number", String(number)), element("code", "", pieces)),
      );
    }
    const caveat = file.text === null ? NO_SOURCE : file.is_presumed && PRESUMED;
    this.caveat = caveat && element("p", "quiet caveat", caveat);
    this.view = element("div", { className: "listing", ...region(file.name) }, [...this.rows.values()]);
    /** @type {(() => void)[]} */
    this.undoings = [];
  }

  /**
   * @param {HTMLElement} holder
   * @param {HTMLElement} [heading]
   */
  showIn(holder, heading) {
    if (this.view.parentNode !== holder) fill(holder, heading, this.caveat, this.view);
  }

  unmark() {
    for (const undo of this.undoings.splice(0)) undo();
  }

  /**
   * @param {number} line
   * @param {string} kind
   * @param {Node} [label]
   */
  mark(line, kind, label) {
    const row = this.rows.get(line);
    row?.classList.add(kind);
    if (label) row?.append(label);
    this.undoings.push(() => {
      row?.classList.remove(kind);
      label?.parentNode?.removeChild(label);
    });
  }

  /** @param {number} line */
  reveal(line) {
    const [row, view] = [this.rows.get(line), this.view];
    if (!row) return;
    const top = row.offsetTop - view.scrollTop;
    if (top < MARGIN || top + row.offsetHeight > view.clientHeight - MARGIN) {
      view.scrollTop = row.offsetTop - Math.max(0, view.clientHeight - row.offsetHeight) / 2;
    }
  }
}

/**
 * Makes each file's listing once, when it is first asked for.
 * @param {SourceFile[]} files
 * @param {(listing: Listing, file: SourceFile) => void} [prepare]
 */
export function listings(files, prepare) {
  /** @type {Map<string, Listing>} */
  const made = new Map();
  return (/** @type {string} */ name) => {
    let listing = made.get(name);
    if (!listing) {
      const file = files.find((known) => known.name === name) ?? { name, text: null, is_presumed: false, code: [] };
      made.set(name, (listing = new Listing(file)));
      prepare?.(listing, file);
    }
    return listing;
  };
}
