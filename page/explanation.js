// Says what a trace shows: the property, the steps that make it false, and why each thread waits.

import { counted, element, hue, prose } from "./dom.js";
import { brief } from "./paths.js";
import { badness, INCIDENTS } from "./timeline.js";

const MOST_LINKS = 8;

/** @param {string[]} statements */
export function definitionView(statements) {
  return statements.length > 0 && element("pre", "definition", statements.join("\n"));
}

/**
 * @param {number} position Of the trace, among all.
 * @param {number} step Counted from 0.
 * @param {string} text
 */
function stepLink(position, step, text = `Step ${step + 1}`) {
  return element("a", { href: `#trace/${position}/${step + 1}` }, text);
}

/**
 * The steps at which each kind of incident happens.
 * @param {ProgramTrace} trace
 * @param {number} position
 */
function incidentItems({ moments }, position) {
  return Object.entries(INCIDENTS).map(([kind, name]) => {
    const steps = moments.flatMap(({ incidents }, step) => (incidents?.some((own) => own === kind) ? [step] : []));
    const links = steps.slice(0, MOST_LINKS).flatMap((step) => [" ", stepLink(position, step)]);
    const more = steps.length > MOST_LINKS && ` and ${counted(steps.length - MOST_LINKS, "more step")}`;
    return steps.length > 0 && element("li", "", element("span", "tag", name), links, more);
  });
}

/**
 * @param {Trace} trace
 * @param {number} position
 */
export function findingsOf(trace, position) {
  if (trace.kind === "system") {
    return element(
      "ul",
      "findings",
      element("li", "", stepLink(position, trace.steps.length - 1), ": ", badness(trace)),
    );
  }
  const byStep = Map.groupBy(trace.clues, ({ moment, is_at_start }) => (is_at_start ? "start" : moment));
  const clues = [...byStep].map(([moment, all]) => {
    const link =
      typeof moment === "number"
        ? stepLink(position, moment)
        : moment === "start"
          ? stepLink(position, all[0].moment ?? 0, "At the start")
          : stepLink(position, trace.gap ?? 0, "In the part left out");
    return element("li", "clue", link, ": ", prose(all.map(({ text }) => text).join("; ")));
  });
  const loop = trace.cycle !== null && element("li", "", stepLink(position, trace.cycle), ": the loop begins");
  const waits = trace.stuck.map(({ thread }, at) => {
    const { text, place } = trace.waiting[at];
    const where = place && element("span", "quiet", ` (${brief(place)})`);
    return element("li", `wait ${hue(thread)}`, element("b", "", trace.threads[thread]), " ", text, where);
  });
  const remarks = trace.remarks.map((remark) => element("li", "", remark));
  return element("ul", "findings", clues, loop, waits, incidentItems(trace, position), remarks);
}
