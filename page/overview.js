// Each property's verdict, and what it took.

import { badge, counted, element, panel, prose } from "./dom.js";
import { definitionView, findingsOf } from "./explanation.js";
import { brief } from "./paths.js";

/** Violations have their traces, and possible ones their list. */
const SHOWN_ELSEWHERE = ["E0309", "E0310", "E0413"];
/** @type {("violated" | "unknown" | "holds" | "skipped")[]} */
const ORDER = ["violated", "unknown", "holds", "skipped"];
const MOST_UNFOLDED = 5;

/**
 * @param {Search} search
 * @param {number} position
 * @param {boolean} hasTables
 */
function reductions({ commands: [kept, all], bindings, faded }, position, hasTables) {
  const lines = faded.reduce((sum, [, numbers]) => sum + numbers.length, 0);
  const irrelevant = element("a", { href: `#source/${position}` }, counted(lines, "irrelevant line"));
  const binding = (/** @type {Search["bindings"][0]} */ [variable, abstraction, isGuessed]) =>
    element(
      "div",
      "",
      element("code", "", variable),
      " as ",
      hasTables ? element("a", { href: "#abstractions" }, abstraction) : abstraction,
      isGuessed && " (found by basl)",
    );
  return [
    kept < all && element("div", "", `${kept.toLocaleString("en")} of ${counted(all, "command")} kept`),
    lines > 0 && element("div", "", irrelevant),
    all > 0 && kept >= all && element("div", "quiet", "The whole model"),
    ...bindings.map(binding),
  ];
}

/**
 * @param {string} summary
 * @param {(Node | string)[][]} items
 * @param {boolean} open
 */
function folded(summary, items, open = items.length <= MOST_UNFOLDED) {
  const list = element(
    "ul",
    "",
    items.map((item) => element("li", "", item)),
  );
  return items.length > 0 && element("details", { open }, element("summary", "", summary), list);
}

/**
 * @param {Property} property
 * @param {Trace[]} traces All of the page's.
 */
function reasons(property, traces) {
  const { verdict, reason, definition, assumptions, invariant, traces: found, possible, sensitive } = property;
  const checks = verdict === "skipped" ? [] : property.checks;
  const link = (/** @type {Trace} */ trace) => {
    const place = trace.kind === "program" && trace.places[0];
    const text = found.length > 1 ? `${place ? `${brief(place)}: ` : ""}${trace.message}` : "Step through the trace";
    return element("div", "", element("a", { href: `#trace/${traces.indexOf(trace)}` }, text));
  };
  const only = found.length === 1 && found[0].kind === "program" ? found[0] : undefined;
  return [
    element("div", "", prose(reason)),
    ...assumptions.map((assumption) => element("div", "assumption", prose(assumption))),
    definitionView(only?.definition ?? definition),
    only && findingsOf(only, traces.indexOf(only)),
    ...found.map(link),
    folded(
      `Invariant: ${counted(invariant.length, "clause")}`,
      invariant.map((clause) => [element("code", "", clause)]),
    ),
    folded(
      counted(checks.length, "check"),
      checks.map((check) => [badge(check.verdict), ` ${check.property}: `, ...prose(check.reason)]),
      checks.filter((check) => check.verdict === "violated").length > 1,
    ),
    folded(
      counted(possible.length, "possible violation"),
      possible.map((suspect) => prose(`${brief(suspect)}: ${suspect.text}`)),
    ),
    folded(
      `${counted(sensitive.length, "method")} with contexts`,
      sensitive.map((method) => prose(`${method.procedure}: ${method.reason}`)),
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
      prose(message),
    ),
    notes.map((note) => element("div", "quiet", prose(note))),
    help && element("div", "quiet", prose(`Help: ${help}`)),
  );
}

/**
 * @param {string} name
 * @param {Verdict} verdict
 * @param {import("./dom.js").Child[]} reason
 * @param {import("./dom.js").Child[]} effort
 */
function resultRow(name, verdict, reason, effort) {
  const row = element(
    "tr",
    "result",
    element(
      "th",
      { scope: "row" },
      name.split(/(?<=\.)/).flatMap((part) => [part, element("wbr", "")]),
    ),
    element("td", "", badge(verdict)),
    element("td", "reason", reason),
    element("td", "effort", effort),
  );
  return { row, rank: ORDER.findIndex((other) => other === verdict) };
}

/** @param {Tests} tests */
function tally(tests) {
  const all = ORDER.reduce((sum, verdict) => sum + tests[verdict], 0);
  const counts = ORDER.filter((verdict) => tests[verdict] > 0);
  return element(
    "p",
    "tally",
    `${counted(all, "test")}:`,
    counts.map((verdict) => element("span", "", ` ${tests[verdict]} `, badge(verdict))),
  );
}

/**
 * @param {Data} data
 * @param {Trace[]} traces
 */
export function overview({ searches, tests, abstractions, diagnostics, version }, traces) {
  const results = searches.flatMap((search, position) =>
    search.properties.map((property) => {
      const time = `${search.seconds.toFixed(search.seconds < 1 ? 3 : 1)} s`;
      // The figures of a program are those of its search, which another engine has overtaken.
      const isOvertaken = property.engine !== null && search.commands[1] > 0;
      const figures = search.states > 0 ? `${counted(search.states, "state")}, ${time}` : time;
      const effort = isOvertaken
        ? []
        : [element("div", "", figures), ...reductions(search, position, abstractions.length > 0)];
      const engine = property.engine && element("div", "", `By ${property.engine}`);
      return resultRow(property.name, property.verdict, reasons(property, traces), [engine, ...effort]);
    }),
  );
  const disabled = (tests?.disabled ?? []).map(({ property, reason }) =>
    resultRow(property, "skipped", prose(reason), []),
  );
  const rows = [...results, ...disabled].sort((one, other) => one.rank - other.rank).map(({ row }) => row);
  const titles = [tests ? "Test" : "Property", "Verdict", "Reason", "Search"];
  const head = element(
    "tr",
    "head",
    titles.map((title) => element("th", { scope: "col" }, title)),
  );
  const others = diagnostics.filter((problem) => !SHOWN_ELSEWHERE.includes(problem.code));
  return element(
    "div",
    "sheet",
    rows.length > 0 &&
      panel(tests ? "Tests" : "Properties", tests && tally(tests), element("table", "properties", head, rows)),
    others.length > 0 && panel("Diagnostics", others.map(diagnostic)),
    element("p", "quiet", `Made by basl ${version}.`, !tests && " Properties that share a search share its figures."),
  );
}
