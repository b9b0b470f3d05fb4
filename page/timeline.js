// A trace of either kind as rows of steps.

/**
 * A step. One without a deed has a note, which runs across the lanes.
 * @typedef {{deeds: (Place & {lane: number, text: string})[], note?: string, tags: string[]}} Row
 * @typedef {{lanes: string[], rows: Row[], cycle: number | null, gap: number | null}} Timeline
 */

/** @type {Record<Incident, string>} */
export const INCIDENTS = { time_out: "time-out", missed_store: "misses a store" };

/** @param {SystemTrace} trace */
export function badness(trace) {
  return `This term is bad: it is in the set ${trace.bad_set}`;
}

/**
 * A program's has one more step, for the state that is wrong.
 * @param {Trace} trace
 * @returns {Timeline}
 */
export function timelineOf(trace) {
  if (trace.kind === "system") {
    const lanes = [...new Set(trace.steps.flatMap((step) => step.moves.map((move) => move.thread)))];
    const rows = trace.steps.map(({ moves }, at) => ({
      deeds: moves.map((move) => ({ ...move, lane: lanes.indexOf(move.thread), text: move.rule })),
      note: moves.length > 0 ? undefined : "The initial term",
      tags: at === trace.steps.length - 1 ? ["bad"] : [],
    }));
    return { lanes, rows, cycle: null, gap: null };
  }
  const rows = trace.moments.map(({ file, line, thread, events, incidents }) => ({
    deeds: [{ file, line, lane: thread, text: events.join("; ") }],
    tags: (incidents ?? []).map((incident) => INCIDENTS[incident]),
  }));
  const again = trace.cycle === null ? "" : `Again from step ${trace.cycle + 1}, for ever: `;
  return {
    lanes: trace.threads,
    rows: [...rows, { deeds: [], note: again + trace.message, tags: [] }],
    cycle: trace.cycle,
    gap: trace.gap,
  };
}
