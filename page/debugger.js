// Walks through a trace: the source, the lanes and the state all follow one current step.

import { button, element, fill, hue, keepingFocus, panel, region } from "./dom.js";
import { frameAt, Past } from "./history.js";
import { Lanes } from "./lanes.js";
import { shortName } from "./paths.js";
import { listings } from "./source.js";
import { delayedPanel, locksPanel, threadsPanel, variablesPanel } from "./state.js";
import { sharedPanel, termPanel } from "./term.js";
import { badness, timelineOf } from "./timeline.js";
import { waitsPanel } from "./waits.js";

/** @typedef {import("./state.js").Focus} Focus */

const KEYS = "← → step · Shift: within this thread · PageUp PageDown: 100 · Home End";
const GAP = "The middle of this long run is left out before this step.";

/**
 * Whether the browser needs a key for the menu, the panel or the page that has the focus.
 * @param {KeyboardEvent} event
 */
function isBrowsers({ key, target, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey || !(target instanceof Element) || target.matches("select")) return true;
  if (target.closest(".lanes, input")) return false;
  const box = target.closest("[role=region]");
  if (key === "ArrowLeft" || key === "ArrowRight") return box !== null && box.scrollWidth > box.clientWidth;
  return [box, document.documentElement].some((part) => part && part.scrollHeight > part.clientHeight);
}

export class Debugger {
  /**
   * @param {Trace} trace
   * @param {SourceFile[]} files
   * @param {(step: number) => void} onStep
   */
  constructor(trace, files, onStep) {
    this.trace = trace;
    this.onStep = onStep;
    this.timeline = timelineOf(trace);
    this.past = trace.kind === "program" ? new Past(trace) : null;
    this.last = this.timeline.rows.length - 1;
    this.step = 0;
    this.listingOf = listings(files);
    this.lanes = new Lanes(this.timeline, (step) => this.go(step));
    const oninput = () => this.go(Number(this.slider.value));
    this.slider = element("input", { type: "range", min: "0", max: String(this.last), ariaLabel: "Step", oninput });
    this.counter = element("output", "counter");
    this.caption = element("p", { className: "caption", ariaLive: "polite" });
    this.fileName = element("h2", "");
    this.source = element("section", "source");
    this.state = element("div", { className: "state", ...region("State") });
    const controls = element(
      "div",
      "controls",
      button("First", () => this.go(0)),
      button("← Back", () => this.go(this.step - 1)),
      button("Next →", () => this.forward()),
      button("Last", () => this.go(this.last)),
      this.counter,
      this.slider,
      element("span", "quiet keys", KEYS),
    );
    this.view = element("div", "debugger", controls, this.caption, this.source, this.lanes.view, this.state);
  }

  /** A loop goes round. */
  forward() {
    this.go(this.step === this.last ? (this.timeline.cycle ?? this.last) : this.step + 1);
  }

  /** @param {1 | -1} direction */
  withinThread(direction) {
    const { rows } = this.timeline;
    const lane = rows[this.step].deeds[0]?.lane;
    let at = this.step + direction;
    while (rows[at] && lane !== undefined && !rows[at].deeds.some((deed) => deed.lane === lane)) at += direction;
    if (rows[at]) this.go(at);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const next = () => (event.shiftKey ? this.withinThread(1) : this.forward());
    const back = () => (event.shiftKey ? this.withinThread(-1) : this.go(this.step - 1));
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowRight: next,
      ArrowDown: next,
      ArrowLeft: back,
      ArrowUp: back,
      PageDown: () => this.go(this.step + 100),
      PageUp: () => this.go(this.step - 100),
      Home: () => this.go(0),
      End: () => this.go(this.last),
    };
    const action = actions[event.key];
    if (!action || isBrowsers(event)) return;
    event.preventDefault();
    action();
  }

  /** @param {number} step */
  go(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    const { lanes, rows, cycle, gap } = this.timeline;
    const { deeds, note, tags } = rows[this.step];
    this.slider.value = String(this.step);
    this.counter.value = `${this.step + 1} of ${this.last + 1}`;
    fill(
      this.caption,
      cycle !== null && this.step >= cycle && element("span", "badge unknown", "↻ in the loop"),
      this.step === gap && element("span", "quiet", GAP),
      tags.map((tag) => element("span", "tag", tag)),
      deeds.map((deed) => element("span", hue(deed.lane), element("b", "", lanes[deed.lane]), " ", deed.text)),
      note && element("b", this.step > 0 ? "waiting" : "", note),
      this.trace.kind === "system" && this.step === this.last && element("b", "waiting", badness(this.trace)),
    );
    this.lanes.show(this.step);
    this.show();
    this.onStep(this.step);
  }

  /** @param {Focus} [chosen] */
  show(chosen) {
    const { trace, past, step } = this;
    const { deeds } = this.timeline.rows[step];
    if (trace.kind === "system") {
      const title = step === this.last ? "Bad term" : "Term";
      const term = termPanel(title, trace.steps[step].state, trace.steps[step - 1]?.state);
      fill(this.state, sharedPanel(trace.steps.slice(0, step + 1)), term);
      this.list(
        deeds[0] ?? { file: trace.file, line: 0 },
        deeds.map((deed) => ({ ...deed, kind: "current" })),
      );
      return;
    }
    if (!past) return;
    const isEnd = step === this.last;
    const stands = trace.threads.map((_, thread) => past.stacks.get(thread, step)?.call);
    const [fault, recent] = [
      isEnd ? trace.places[0] : undefined,
      trace.moments[Math.min(step, trace.moments.length - 1)],
    ];
    // In a loop, threads that could run wait for nobody.
    const isStuck = trace.stuck.some((wait) => trace.cycle === null || wait.blockers.length > 0);
    const culprit = stands.findIndex((stand) => fault && stand?.file === fault.file && stand.line === fault.line);
    const focus = chosen ?? { thread: culprit >= 0 ? culprit : (recent?.thread ?? 0), depth: Infinity };
    const panels = [
      isEnd && isStuck && waitsPanel(trace.stuck, trace.threads, (thread) => past.standings.get(thread, step)),
      threadsPanel(past, trace, step, focus, (picked) => this.show(picked)),
      locksPanel(past, trace.threads, step),
      delayedPanel(past, trace.threads, step),
      variablesPanel(past, step, focus),
      isEnd && trace.output !== "" && panel("Output", element("pre", "", trace.output)),
    ];
    keepingFocus(this.state, () => fill(this.state, panels));
    const call = chosen && frameAt(past.stacks.get(chosen.thread, step), chosen.depth)?.call;
    const others = stands.flatMap((stand, lane) =>
      stand && lane !== deeds[0]?.lane ? [{ ...stand, lane, kind: "stands" }] : [],
    );
    this.list(call ?? deeds[0] ?? fault ?? recent, [
      ...deeds.map((deed) => ({ ...deed, kind: "current" })),
      ...others,
      ...(isEnd ? trace.places.map((place) => ({ ...place, kind: "fault" })) : []),
      ...(call ? [{ ...call, kind: "chosen" }] : []),
    ]);
  }

  /**
   * @param {Place | undefined} place
   * @param {(Place & {kind: string, lane?: number})[]} marks
   */
  list(place, marks) {
    if (!place) return;
    const listing = this.listingOf(place.file);
    listing.showIn(this.source, this.fileName);
    Object.assign(this.fileName, { textContent: shortName(place.file), title: place.file });
    listing.unmark();
    for (const { line, kind, lane } of marks.filter((mark) => mark.file === place.file)) {
      listing.mark(
        line,
        kind,
        lane === undefined ? undefined : element("span", `flag ${hue(lane)}`, this.timeline.lanes[lane]),
      );
    }
    listing.reveal(place.line);
  }
}
