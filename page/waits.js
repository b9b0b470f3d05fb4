// Draws who waits for whom: threads on a ring, with an arrow to each that stands in their way.

import { hue, panel, shape } from "./dom.js";

const NODE = { width: 104, height: 28 };
const MOST_THREADS = 16;

/**
 * @param {string} text
 * @param {number} most
 */
function clipped(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * @param {Waiter[]} waiters
 * @param {string} from
 */
function awaitedBy(waiters, from) {
  const reached = new Set([from]);
  for (const name of reached) {
    waiters.find((waiter) => waiter.thread === name)?.blockers.forEach((blocker) => reached.add(blocker));
  }
  return reached;
}

/**
 * Where the line from a node's centre towards a point leaves the node.
 * @param {number[]} centre
 * @param {number[]} towards
 */
function rim([x, y], [toX, toY]) {
  const share = Math.min((NODE.width / 2 + 3) / Math.abs(toX - x), (NODE.height / 2 + 3) / Math.abs(toY - y));
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/**
 * @param {Waiter[]} waiters
 * @param {string[]} lanes
 */
export function waitsPanel(waiters, lanes) {
  // Following the arrows puts the threads of a cycle next to each other.
  const names = [...new Set(waiters.flatMap((waiter) => [...awaitedBy(waiters, waiter.thread)]))].slice(
    0,
    MOST_THREADS,
  );
  const radius = Math.max(64, names.length * 22);
  const centres = names.map((_, at) => {
    const angle = (2 * Math.PI * at) / names.length;
    return names.length > 1 ? [1.3 * radius * Math.sin(angle), -radius * Math.cos(angle)] : [0, 0];
  });
  const arrow = (/** @type {Waiter} */ waiter, /** @type {string} */ blocker) => {
    const [from, to] = [waiter.thread, blocker].map((name) => centres[names.indexOf(name)]);
    if (!from || !to) return [];
    const middle = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
    const bend = names.length > 2 ? 0.15 : 0.7;
    const aside = from === to ? [0, -40] : [(to[1] - from[1]) * bend, (from[0] - to[0]) * bend];
    const control = [middle[0] + aside[0], middle[1] + aside[1]];
    const path =
      from === to
        ? `M${from[0] - 20},${from[1] - 16} q20,-40 40,0`
        : `M${rim(from, control)} Q${control} ${rim(to, control)}`;
    const kind = awaitedBy(waiters, blocker).has(waiter.thread) ? "edge cycle" : "edge";
    const label = { x: middle[0] + aside[0] * 0.8, y: middle[1] + aside[1] * 0.8, class: "label" };
    const what = waiter.waits.replace(/, (held|held up|begun) by .*$/, "");
    return [
      shape("path", { d: path, class: kind, "marker-end": "url(#head)" }),
      shape("text", label, clipped(what, 22)),
    ];
  };
  const nodes = names.map((name, at) => {
    const [x, y] = centres[at];
    const waiter = waiters.find((candidate) => candidate.thread === name);
    return shape(
      "g",
      { class: `node ${hue(Math.max(0, lanes.indexOf(name)))}` },
      shape("title", {}, waiter ? `${name} waits ${waiter.waits}` : name),
      shape("rect", { x: x - NODE.width / 2, y: y - NODE.height / 2, ...NODE, rx: 14 }),
      shape("text", { x, y }, clipped(name, 14)),
      waiter?.blockers.length === 0 && shape("text", { x, y: y + 26, class: "label" }, clipped(waiter.waits, 26)),
    );
  });
  const head = shape(
    "marker",
    { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" },
    shape("path", { d: "M0,0 L8,4 L0,8 z" }),
  );
  const [width, height] = [1.3 * radius + 90, (names.length > 1 ? radius : 16) + 36];
  const picture = shape(
    "svg",
    { viewBox: `${-width} ${-height} ${2 * width} ${2 * height}`, class: "waits", role: "img" },
    shape("title", {}, waiters.map((waiter) => `${waiter.thread} waits ${waiter.waits}`).join(". ")),
    head,
    waiters.flatMap((waiter) => waiter.blockers.flatMap((blocker) => arrow(waiter, blocker))),
    nodes,
  );
  return panel("Who waits for whom", picture);
}
