// Each property's verdict, and what it took.

import { badge, brief, counted, element, panel } from "./dom.js";

/** Violations have their traces, and possible ones their list. */
const SHOWN_ELSEWHERE = ["E0309", "E0310", "E0413"];
const ORDER = ["violated", "unknown", "holds"];

/**
 * @param {Search} search
 * @param {number} position
 */
function reductions({ commands: [kept, all], bindings, method, faded }, position) {
  const lines = faded.reduce((sum, [, numbers]) => sum + numbers.length, 0);
  const slice = element(
    "a",
    { href: `#source/${position}` },
    `${kept.toLocaleString("en")} of ${counted(all, "command")} kept`,
  );
  const binding = (/** @type {Search["bindings"][0]} */ [variable, abstraction, isGuessed]) =>
    element(
      "div",
      "",
      element("code", "", variable),
      " as ",
      element("a", { href: "#abstractions" }, abstraction),
      isGuessed && " (found by basl)",
    );
  return [
    method && `By ${method}`,
    kept < all && element("div", "", slice, lines > 0 && `; ${counted(lines, "line")} of yours sliced away`),
    all > 0 && kept >= all && element("div", "quiet", "The whole model"),
    ...bindings.map(binding),
  ];
}

/**
 * @param {string} summary
 * @param {string[]} items
 */
function folded(summary, items) {
  const list = element(
    "ul",
    "",
    items.map((text) => element("li", "", text)),
  );
  return items.length > 0 && element("details", { open: items.length <= 5 }, element("summary", "", summary), list);
}

/**
 * @param {Property} property
 * @param {Trace[]} traces
 */
function findings({ reason, invariant, traces: found, possible, sensitive }, traces) {
  const link = (/** @type {Trace} */ trace) => {
    const place = trace.kind === "program" && trace.places[0];
    const text = found.length > 1 ? `${place ? `${brief(place)}: ` : ""}${trace.message}` : "Step through the trace";
    return element("div", "", element("a", { href: `#trace/${traces.indexOf(trace)}` }, text));
  };
  return [
    reason,
    folded(`Invariant: ${counted(invariant.length, "clause")}`, invariant),
    ...found.map(link),
    folded(
      counted(possible.length, "possible violation"),
      possible.map((suspect) => `${brief(suspect)}: ${suspect.text}`),
    ),
    folded(
      `${counted(sensitive.length, "method")} with contexts`,
      sensitive.map((method) => `${method.procedure}: ${method.reason}`),
    ),
  ];
}

/** @param {Diagnostic} diagnostic */
function diagnostic({ severity, code, message, file, line, notes, help }) {
  return element(
    "div",
    `diagnostic ${severity}`,
    element(
      "div",
      "",
      element("code", "", `${severity}[${code}]`),
      " ",
      file && `${brief({ file, line: line ?? 0 })}: `,
      message,
    ),
    notes.map((note) => element("div", "quiet", note)),
    help && element("div", "quiet", `Help: ${help}`),
  );
}

/**
 * @param {Data} data
 * @param {Trace[]} traces
 */
export function overview(data, traces) {
  const all = data.searches.flatMap((search, position) =>
    search.properties.map((property) => ({ search, position, property })),
  );
  all.sort((a, b) => ORDER.indexOf(a.property.verdict) - ORDER.indexOf(b.property.verdict));
  const rows = all.map(({ search, position, property }) =>
    element(
      "tr",
      "",
      element("th", "", property.name),
      element("td", "", badge(property.verdict)),
      element("td", "", findings(property, traces)),
      element("td", "figure", search.states.toLocaleString("en")),
      element("td", "figure", `${search.seconds.toFixed(search.seconds < 1 ? 3 : 1)} s`),
      element("td", "", reductions(search, position)),
    ),
  );
  const titles = ["Property", "Verdict", "Reason", "States", "Time", "Model"];
  const head = element(
    "tr",
    "head",
    titles.map((title, at) => element("th", at === 3 || at === 4 ? "figure" : "", title)),
  );
  const others = data.diagnostics.filter((problem) => !SHOWN_ELSEWHERE.includes(problem.code));
  return element(
    "div",
    "sheet",
    rows.length > 0 && panel("Properties", element("table", "properties", head, rows)),
    others.length > 0 && panel("Diagnostics", others.map(diagnostic)),
    element("p", "quiet", `Made by basl ${data.version}. Properties that share a search share its figures.`),
  );
}
