// The tabs. The address says what is shown, as in `#trace/0/12`, so that a link can point to a step.

import { Builder } from "./builder.js";
import { Debugger } from "./debugger.js";
import { badge, element, fill, keepingFocus, menu, prose, region } from "./dom.js";
import { definitionView, findingsOf } from "./explanation.js";
import { gridsView } from "./grids.js";
import { overview } from "./overview.js";
import { brief, shortName, tellApart } from "./paths.js";
import { sliceView } from "./slice.js";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY = 200;

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
tellApart([
  ...data.inputs,
  ...data.files.map(({ name }) => name),
  ...data.diagnostics.flatMap(({ file }) => file ?? []),
]);
const violations = data.searches
  .flatMap((search) => search.properties)
  .flatMap((property) => property.traces.map((trace) => ({ property, trace })));
const main = element("main", "");

// Each view is made once, so that it is as it was left when its tab is chosen again.
/** @type {Debugger[]} */
const walkers = [];
/** @type {HTMLElement[]} */
const sliceViews = [];
/** @type {Builder | undefined} */
let builder;
/** @type {Map<string, number>} */
const lastPositions = new Map();

/** @type {Debugger | undefined} The one that is shown. */
let walker;
let addressTimer = 0;

/** @param {number} position */
function explanationOf(position) {
  const titles = violations.map(({ property, trace }) => {
    const place = property.traces.length > 1 && trace.kind === "program" && trace.places[0];
    return `${property.name}${place ? ` at ${brief(place)}` : ""}: ${trace.message}`;
  });
  const { trace } = violations[position];
  const onclick = (/** @type {MouseEvent} */ event) => {
    // The address may name the link's step already, and then does not change.
    const link = event.target instanceof HTMLAnchorElement && event.target;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    walker?.go(Number(link.hash.split("/")[2]) - 1);
  };
  return element(
    "div",
    { className: "explanation", ...region("What is wrong"), onclick },
    titles.length > 1 && menu("Violation", titles, position, (at) => (location.hash = `#trace/${at}`)),
    element("p", "title", prose(titles[position])),
    element("div", "sides", trace.kind === "program" && definitionView(trace.definition), findingsOf(trace, position)),
  );
}

/**
 * @param {number} position
 * @param {number} step Counted from 1, unless it is no number.
 */
function showTrace(position, step) {
  walker = walkers[position] ??= new Debugger(violations[position].trace, data.files, (at) => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", `#trace/${position}/${at + 1}`), ADDRESS_DELAY);
  });
  fill(main, element("div", "column", explanationOf(position), walker.view));
  walker.go(Number.isNaN(step) ? walker.step : Math.floor(step) - 1);
}

/** @param {number} position */
function showSource(position) {
  fill(main, (sliceViews[position] ??= sliceView(data, position)));
}

function showBuilder() {
  builder ??= data.builder ? new Builder(data.builder, data.files) : undefined;
  fill(main, builder?.view);
}

const traces = violations.map(({ trace }) => trace);
/** @type {[title: string, positions: number, show: (position: number, step: number) => void][]} */
const VIEWS = [
  ["Overview", 1, () => fill(main, overview(data, traces))],
  ["Trace", violations.length, showTrace],
  ["Source", data.files.length > 0 ? Math.max(1, data.searches.length) : 0, showSource],
  ["Abstractions", Number(data.abstractions.length > 0), () => fill(main, gridsView(data))],
  ["Builder", Number(data.builder !== null), showBuilder],
];
const offered = VIEWS.filter(([, positions]) => positions > 0);
const tabs = offered.map(([title]) => element("a", { href: `#${title.toLowerCase()}` }, title));

function route() {
  const [name, written, step] = location.hash.slice(1).split("/");
  const [current, positions, show] = offered.find(([title]) => title.toLowerCase() === name) ?? offered[0];
  const isGiven = /^\d+$/.test(written) && Number(written) < positions;
  const position = isGiven ? Number(written) : (lastPositions.get(current) ?? 0);
  lastPositions.set(current, position);
  for (const tab of tabs) tab.ariaCurrent = tab.text === current ? "page" : null;
  clearTimeout(addressTimer);
  walker = undefined;
  keepingFocus(main, () => show(position, Number(step)));
}

const subject = data.inputs.slice(0, 3).map(shortName).join(", ") + (data.inputs.length > 3 ? ", …" : "");
document.title = `${data.verdict}: ${subject} · basl`;
document.body.append(
  element(
    "header",
    "",
    element("h1", "", "basl"),
    element("span", "subject", subject),
    badge(data.verdict),
    element("nav", "", tabs),
  ),
  main,
);
addEventListener("hashchange", route);
addEventListener("keydown", (event) => walker?.press(event));
route();
