// The steps of a run, in a lane for each thread. Only the rows in sight exist.

import { element, fill, hue } from "./dom.js";

const ROW_HEIGHT = 24;
const SPARE_ROWS = 8;

/**
 * A step. One without a deed has a note, which runs across the lanes.
 * @typedef {{deeds: (Place & {lane: number, text: string})[], note?: string}} Row
 * @typedef {{lanes: string[], rows: Row[], cycle: number | null, gap: number | null}} Timeline
 */

export class Lanes {
  /**
   * @param {Timeline} timeline
   * @param {(step: number) => void} choose
   */
  constructor(timeline, choose) {
    this.timeline = timeline;
    this.choose = choose;
    this.current = 0;
    const names = timeline.lanes.map((name, at) =>
      element("span", { className: `cell ${hue(at)}`, title: name }, name),
    );
    this.rows = element("div", "rows");
    this.rows.style.height = `${timeline.rows.length * ROW_HEIGHT}px`;
    const head = element("div", "row head", element("span", "number", "step"), names);
    this.view = element("div", { className: "lanes", onscroll: () => this.draw() }, head, this.rows);
    this.view.style.setProperty("--lanes", String(Math.max(1, timeline.lanes.length)));
    this.view.style.setProperty("--row", `${ROW_HEIGHT}px`);
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  /** @param {number} step */
  show(step) {
    this.current = step;
    const [view, top] = [this.view, step * ROW_HEIGHT];
    view.scrollTop = Math.min(Math.max(view.scrollTop, top + 3 * ROW_HEIGHT - view.clientHeight), top - ROW_HEIGHT);
    this.draw();
    const cell = this.rows.querySelector(".current .cell");
    if (cell instanceof HTMLElement) {
      const least = cell.offsetLeft + cell.offsetWidth - view.clientWidth;
      view.scrollLeft = Math.min(Math.max(view.scrollLeft, least), cell.offsetLeft - 4 * ROW_HEIGHT);
    }
  }

  draw() {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.view.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    fill(
      this.rows,
      this.timeline.rows.slice(first, first + count).map((row, at) => this.row(row, first + at)),
    );
  }

  /**
   * @param {Row} row
   * @param {number} step
   */
  row({ deeds, note }, step) {
    const { cycle, gap } = this.timeline;
    const cells = [...new Set(deeds.map((deed) => deed.lane))].map((lane) => {
      const inLane = deeds.filter((deed) => deed.lane === lane);
      const text = inLane.map((deed) => deed.text).join("; ");
      const cell = element(
        "span",
        { className: `cell ${hue(lane)}`, title: text },
        element("i", "", String(inLane[0].line)),
        text,
      );
      cell.style.gridColumn = String(lane + 2);
      return cell;
    });
    const number = element("span", "number", `${step === cycle ? "↻ " : ""}${step === gap ? "… " : ""}${step + 1}`);
    const row = element(
      "div",
      { className: "row", onclick: () => this.choose(step) },
      number,
      cells,
      note && element("span", "note", note),
    );
    row.classList.toggle("current", step === this.current);
    row.classList.toggle("loop", cycle !== null && step >= cycle);
    row.classList.toggle("break", step === cycle || step === gap);
    row.style.top = `${step * ROW_HEIGHT}px`;
    return row;
  }
}
