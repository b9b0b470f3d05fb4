// A program's state after a step: threads with their stacks, variables, and locks.

import { brief, button, counted, element, hue, panel } from "./dom.js";
import { frameAt } from "./history.js";

/**
 * @typedef {import("./history.js").Past} Past
 * @typedef {import("./history.js").Frame} Frame
 * @typedef {{thread: number, depth: number}} Focus The call whose locals are shown.
 */

const MOST_CALLS = 30;
const MOST_OBJECTS = 60;

/**
 * @param {string} title
 * @param {Variable[]} all
 * @param {Variable[] | undefined} before None, if nothing counts as changed.
 */
function variables(title, all, before) {
  const row = (/** @type {Variable} */ variable) => {
    const old = before?.find((other) => other.name === variable.name);
    const isChanged = before && old?.value !== variable.value;
    const token =
      variable.token && element("span", { className: "token", title: "Its abstract token" }, variable.token);
    const was = isChanged && old && element("span", "was", `was ${old.value}`);
    return element(
      "tr",
      isChanged ? "changed" : "",
      element("th", "", variable.name),
      element("td", "", variable.value, token, was),
    );
  };
  return all.length > 0 && element("table", "variables", element("caption", "", title), all.map(row));
}

/**
 * @param {Past} past
 * @param {number} step
 * @param {Focus} focus
 */
export function variablesPanel(past, step, { thread, depth }) {
  const frame = frameAt(past.stacks.get(thread, step), depth);
  const earlier = frame && frameAt(past.stacks.get(thread, step - 1), frame.depth);
  const isSame = earlier?.depth === frame?.depth && earlier?.call.name === frame?.call.name;
  const globals = (/** @type {number} */ at) =>
    [...past.globals.all.keys()].flatMap((name) => past.globals.get(name, at) ?? []);
  const [locals, statics] = [frame?.call.locals ?? [], globals(step)];
  const tables = [
    variables(frame?.call.name ?? "", locals, isSame ? earlier?.call.locals : []),
    variables("Static fields", statics, step > 0 ? globals(step - 1) : undefined),
  ];
  // A set's iterator also visits what is added on the way.
  const reached = new Set([...locals, ...statics].flatMap((variable) => variable.object ?? []));
  for (const id of reached) {
    const object = past.objects.get(id, step);
    if (!object) continue;
    if (tables.length > MOST_OBJECTS) break;
    object.fields.forEach((field) => field.object && reached.add(field.object));
    tables.push(variables(object.name, object.fields, past.objects.get(id, step - 1)?.fields));
  }
  return panel("Variables", tables.some(Boolean) ? tables : element("p", "quiet", "None has a value yet."));
}

/**
 * @param {Past} past
 * @param {string[]} names
 * @param {number} step
 * @param {Focus} focus
 * @param {(focus: Focus) => void} choose
 */
export function threadsPanel(past, names, step, focus, choose) {
  const each = names.map((name, thread) => {
    const standing = past.standings.get(thread, step);
    const top = past.stacks.get(thread, step);
    if (!standing || (!standing.is_alive && !top && name === "start")) return null;
    const chosen = thread === focus.thread ? frameAt(top, focus.depth) : undefined;
    const calls = [];
    for (let frame = top; frame && calls.length < MOST_CALLS; frame = frame.caller) {
      const { call, depth } = frame;
      const className = frame === chosen ? "call chosen" : "call";
      calls.push(button(`${call.name}  ${brief(call)}`, () => choose({ thread, depth }), { className }));
    }
    const hidden = (top?.depth ?? 0) - calls.length;
    const status = standing.waits ? `waits ${standing.waits}` : standing.is_alive ? "can run" : "has ended";
    return element(
      "div",
      `thread ${hue(thread)}`,
      element("div", "", element("b", "", name), " ", element("span", standing.waits ? "waiting" : "quiet", status)),
      calls,
      hidden > 0 && element("div", "quiet", `… ${counted(hidden, "more call")}`),
    );
  });
  return panel("Threads", each);
}

/**
 * @param {Past} past
 * @param {string[]} names
 * @param {number} step
 */
export function locksPanel(past, names, step) {
  const all = names.flatMap((_, thread) => past.standings.get(thread, step) ?? []);
  const rows = all.flatMap((owner) =>
    owner.holds.map((lock) => {
      const wants = (/** @type {Standing} */ standing) =>
        standing.blockers.includes(names[owner.thread]) &&
        standing.waits?.split(/[ ,.(]/).includes(lock.split(/[ ,.(]/)[0]);
      const waiters = all.filter(wants).map((waiter) => names[waiter.thread]);
      return element(
        "tr",
        "",
        [lock, names[owner.thread], waiters.join(", ")].map((text) => element("td", "", text)),
      );
    }),
  );
  const head = element(
    "tr",
    "",
    ["Lock", "Owner", "Waiters"].map((title) => element("th", "", title)),
  );
  return rows.length > 0 && panel("Locks", element("table", "locks", head, rows));
}
