// Draws who waits for whom: threads on a ring, with an arrow to each that stands in their way.

import { counted, element, hue, panel, shape } from "./dom.js";

const NODE_WIDTH = 112;
const LINE_HEIGHT = 13;
const NAME_LETTERS = 14;
const LABEL_LETTERS = 18;
const MOST_LINES = 4;
const MOST_THREADS = 16;

/**
 * Breaks a text into lines. A very long one loses its middle, since names tend to differ at their ends.
 * @param {string} text
 * @param {number} letters
 */
function wrapped(text, letters) {
  const lines = text.match(new RegExp(`.{1,${letters}}$|.{1,${letters - 1}}[ ._-]|.{1,${letters}}`, "gsu")) ?? [""];
  return lines.length > MOST_LINES ? [lines[0], "…", ...lines.slice(2 - MOST_LINES)] : lines;
}

/**
 * @param {string[]} lines
 * @param {number[]} centre
 * @param {string} kind
 */
function textBlock(lines, [x, y], kind) {
  const top = y - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return shape(
    "text",
    { class: kind },
    lines.map((line, at) => shape("tspan", { x, y: top + at * LINE_HEIGHT }, line)),
  );
}

/**
 * @param {Wait[]} waits
 * @param {number} from
 */
function awaitedBy(waits, from) {
  const reached = new Set([from]);
  for (const thread of reached) {
    waits.find((wait) => wait.thread === thread)?.blockers.forEach((blocker) => reached.add(blocker));
  }
  return reached;
}

/**
 * Where the line from a node's centre towards a point leaves the node.
 * @param {number[]} centre
 * @param {number[]} towards
 * @param {number} height
 */
function rim([x, y], [toX, toY], height) {
  const share = Math.min((NODE_WIDTH / 2 + 3) / Math.abs(toX - x), (height / 2 + 3) / Math.abs(toY - y));
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/**
 * @param {Wait[]} waits
 * @param {string[]} names
 * @param {(thread: number) => Standing | undefined} standingOf
 */
export function waitsPanel(waits, names, standingOf) {
  // Following the arrows puts the threads of a cycle next to each other.
  const involved = [...new Set(waits.flatMap((wait) => [...awaitedBy(waits, wait.thread)]))];
  const threads = involved.slice(0, MOST_THREADS);
  const titles = threads.map((thread) => wrapped(names[thread], NAME_LETTERS));
  const nodeHeight = 15 + LINE_HEIGHT * Math.max(...titles.map((lines) => lines.length));
  const radius = Math.max(36, threads.length * 22 - 8) + nodeHeight;
  const centres = threads.map((_, at) => {
    const angle = (2 * Math.PI * at) / threads.length;
    return threads.length > 1 ? [1.3 * radius * Math.sin(angle), -radius * Math.cos(angle)] : [0, 0];
  });
  const below = (/** @type {Wait} */ wait, /** @type {number[]} */ [x, y]) => {
    const lines = wrapped(wait.aim, 2 * LABEL_LETTERS);
    return textBlock(lines, [x, y + (nodeHeight + (lines.length + 1) * LINE_HEIGHT) / 2], "label");
  };
  const arrow = (/** @type {Wait} */ wait, /** @type {number} */ blocker) => {
    const [from, to] = [wait.thread, blocker].map((thread) => centres[threads.indexOf(thread)]);
    if (!from || !to) return [];
    const kind = awaitedBy(waits, blocker).has(wait.thread) ? "edge cycle" : "edge";
    const edge = (/** @type {string} */ d) => shape("path", { d, class: kind, "marker-end": "url(#head)" });
    if (from === to) return [edge(`M${from[0] - 20},${from[1] - nodeHeight / 2 - 2} q20,-40 40,0`), below(wait, from)];
    const held = standingOf(blocker)?.holds.find(({ lock }) => lock === wait.lock);
    const middle = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
    const bend = threads.length > 2 ? 0.25 : 0.7;
    const aside = [(to[1] - from[1]) * bend, (from[0] - to[0]) * bend];
    const [control, label] = [1, 0.8].map((share) => middle.map((place, axis) => place + aside[axis] * share));
    return [
      edge(`M${rim(from, control, nodeHeight)} Q${control} ${rim(to, control, nodeHeight)}`),
      held && textBlock(wrapped(held.name, LABEL_LETTERS), label, "label"),
    ];
  };
  const nodes = threads.map((thread, at) => {
    const [x, y] = centres[at];
    const wait = waits.find((candidate) => candidate.thread === thread);
    return shape(
      "g",
      { class: `node ${hue(thread)}` },
      shape("rect", { x: x - NODE_WIDTH / 2, y: y - nodeHeight / 2, width: NODE_WIDTH, height: nodeHeight, rx: 14 }),
      textBlock(titles[at], centres[at], "name"),
      wait?.blockers.length === 0 && below(wait, centres[at]),
    );
  });
  const head = shape(
    "marker",
    { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" },
    shape("path", { d: "M0,0 L8,4 L0,8 z" }),
  );
  const heights = centres.map(([, y]) => y);
  const width = Math.max(170, ...centres.map(([x]) => x + NODE_WIDTH));
  const [top, bottom] = [Math.min(...heights) - nodeHeight / 2 - 26, Math.max(...heights) + nodeHeight / 2 + 36];
  const picture = shape(
    "svg",
    { viewBox: `${-width} ${top} ${2 * width} ${bottom - top}`, class: "waits", role: "img" },
    shape("title", {}, waits.map((wait) => `${names[wait.thread]} waits ${wait.text}`).join(". ")),
    head,
    waits.flatMap((wait) => wait.blockers.flatMap((blocker) => arrow(wait, blocker))),
    nodes,
  );
  const hidden = involved.length - threads.length;
  return panel(
    "Who waits for whom",
    picture,
    hidden > 0 && element("p", "quiet", `… ${counted(hidden, "more thread")}`),
  );
}
