// The steps of a run, in a lane for each thread. Only the rows in sight exist.

import { element, fill, hue, region } from "./dom.js";

const ROW_HEIGHT = 24;
const SPARE_ROWS = 8;

/**
 * @typedef {import("./timeline.js").Row} Row
 * @typedef {import("./timeline.js").Timeline} Timeline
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
    const names = timeline.lanes.map((name, at) => element("span", `cell ${hue(at)}`, name));
    this.rows = element("div", "rows");
    this.rows.style.height = `${timeline.rows.length * ROW_HEIGHT}px`;
    this.head = element("div", "row head", element("span", "number", "step"), names);
    this.view = element(
      "div",
      { className: "lanes", ...region("Steps"), onscroll: () => this.draw() },
      this.head,
      this.rows,
    );
    this.view.style.setProperty("--lanes", String(Math.max(1, timeline.lanes.length)));
    this.view.style.setProperty("--row", `${ROW_HEIGHT}px`);
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  /** @param {number} step */
  show(step) {
    this.current = step;
    const [view, top] = [this.view, step * ROW_HEIGHT];
    const room = view.clientHeight - this.head.offsetHeight;
    view.scrollTop = Math.min(Math.max(view.scrollTop, top + 2 * ROW_HEIGHT - room), top - ROW_HEIGHT);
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
  row({ deeds, note, tags }, step) {
    const marks = () => tags.map((tag) => element("span", "tag", tag));
    const { cycle, gap } = this.timeline;
    const cells = [...new Set(deeds.map((deed) => deed.lane))].map((lane) => {
      const inLane = deeds.filter((deed) => deed.lane === lane);
      const text = inLane.map((deed) => deed.text).join("; ");
      const cell = element(
        "span",
        { className: `cell ${hue(lane)}`, title: text },
        element("i", "", String(inLane[0].line)),
        marks(),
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
      note && element("span", "note", marks(), note),
    );
    row.classList.toggle("current", step === this.current);
    row.classList.toggle("loop", cycle !== null && step >= cycle);
    row.classList.toggle("break", step === cycle || step === gap);
    row.style.top = `${step * ROW_HEIGHT}px`;
    return row;
  }
}
