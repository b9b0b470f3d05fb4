// The tabs. The address says what is shown, as in `#trace/0/12`, so that a link can point to a step.

import { Builder } from "./builder.js";
import { Debugger } from "./debugger.js";
import { badge, baseName, brief, element, fill, menu } from "./dom.js";
import { gridsView } from "./grids.js";
import { overview } from "./overview.js";
import { sliceView } from "./slice.js";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY = 200;

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const violations = data.searches
  .flatMap((search) => search.properties)
  .flatMap((property) => property.traces.map((trace) => ({ property, trace })));
const tabs = element("nav", "");
const main = element("main", "");

/** @type {Debugger | undefined} */
let walker;
/** @type {Builder | undefined} */
let builder;
let addressTimer = 0;

/**
 * @param {number} position
 * @param {number} step Counted from 1.
 */
function showTrace(position, step) {
  const titles = violations.map(({ property, trace }) => {
    const place = property.traces.length > 1 && trace.kind === "program" && trace.places[0];
    return `${property.name}${place ? ` at ${brief(place)}` : ""}: ${trace.message}`;
  });
  const chosen = violations[position] ? position : 0;
  walker = new Debugger(violations[chosen].trace, data.files, (at) => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", `#trace/${chosen}/${at + 1}`), ADDRESS_DELAY);
  });
  const chooser = menu("Violation", titles, chosen, (at) => (location.hash = `#trace/${at}`));
  fill(main, element("div", "column", titles.length > 1 ? chooser : element("p", "title", titles[0]), walker.view));
  walker.go(Math.floor(step) - 1 || 0);
}

function showBuilder() {
  builder ??= data.builder ? new Builder(data.builder, data.files) : undefined;
  fill(main, builder?.view);
}

/** @type {[title: string, isOffered: boolean, show: (position: number, step: number) => void][]} */
const VIEWS = [
  [
    "Overview",
    true,
    () =>
      fill(
        main,
        overview(
          data,
          violations.map((violation) => violation.trace),
        ),
      ),
  ],
  ["Trace", violations.length > 0, showTrace],
  ["Source", data.files.length > 0, (position) => fill(main, sliceView(data, position))],
  ["Abstractions", data.abstractions.length > 0, () => fill(main, gridsView(data))],
  ["Builder", data.builder !== null, showBuilder],
];

function route() {
  const [name, position, step] = location.hash.slice(1).split("/");
  const offered = VIEWS.filter(([, isOffered]) => isOffered);
  const [current, , show] = offered.find(([title]) => title.toLowerCase() === name) ?? offered[0];
  const tab = (/** @type {string} */ title) =>
    element("a", { href: `#${title.toLowerCase()}`, ariaCurrent: title === current ? "page" : null }, title);
  fill(
    tabs,
    offered.map(([title]) => tab(title)),
  );
  clearTimeout(addressTimer);
  walker = undefined;
  show(Number(position) || 0, Number(step));
}

const subject =
  data.inputs
    .slice(0, 3)
    .map((input) => baseName(input) || input)
    .join(", ") + (data.inputs.length > 3 ? ", …" : "");
document.title = `${data.verdict}: ${subject} · basl`;
document.body.append(
  element("header", "", element("h1", "", "basl"), element("span", "subject", subject), badge(data.verdict), tabs),
  main,
);
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (!(event.target instanceof HTMLSelectElement)) walker?.press(event);
});
route();
