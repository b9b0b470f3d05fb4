// A program's state after a step: threads with their stacks, variables, and locks.

import { button, counted, element, hue, panel } from "./dom.js";
import { frameAt } from "./history.js";
import { brief } from "./paths.js";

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
 * How a thread stands, in words that follow its name.
 * @param {ProgramTrace} trace
 * @param {number} step
 * @param {Standing} standing
 */
function statusOf({ stuck, cycle, moments }, step, { thread, wait, is_alive }) {
  const final = stuck.find((other) => other.thread === thread);
  const isStarved = final && cycle !== null && step >= cycle;
  const known = (step === moments.length && final) || wait;
  if (known) return element("span", "waiting", `waits ${known.text}`, known.is_timed && ", or for its time-out");
  if (isStarved)
    return element("span", "waiting", `waits ${final.aim}, and never moves in the loop, though now it could`);
  return element("span", "quiet", is_alive ? "can run" : "has ended");
}

/**
 * @param {Past} past
 * @param {ProgramTrace} trace
 * @param {number} step
 * @param {Focus} focus
 * @param {(focus: Focus) => void} choose
 */
export function threadsPanel(past, trace, step, focus, choose) {
  const each = trace.threads.map((name, thread) => {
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
    return element(
      "div",
      `thread ${hue(thread)}`,
      element("div", "", element("b", "", name), " ", statusOf(trace, step, standing)),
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
  const standings = names.flatMap((_, thread) => past.standings.get(thread, step) ?? []);
  const holds = standings.flatMap(({ thread, holds }) => holds.map((held) => ({ ...held, thread })));
  const threads = (/** @type {{thread: number}[]} */ some) => some.map(({ thread }) => names[thread]).join(", ");
  const rows = [...Map.groupBy(holds, ({ lock, is_shared }) => `${lock} ${is_shared}`).values()].map((owners) => {
    const [{ lock, name, is_shared }] = owners;
    const waiters = standings.filter(({ wait }) => wait?.lock === lock);
    return [is_shared ? `${name} (shared)` : name, threads(owners), threads(waiters)];
  });
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ texts) =>
    element(
      "tr",
      "",
      texts.map((text) => element(tag, "", text)),
    );
  const head = row("th", ["Lock", "Held by", "Waiters"]);
  return (
    rows.length > 0 &&
    panel(
      "Locks",
      element(
        "table",
        "locks",
        head,
        rows.map((texts) => row("td", texts)),
      ),
    )
  );
}

/**
 * @param {Past} past
 * @param {string[]} names
 * @param {number} step
 */
export function delayedPanel(past, names, step) {
  const stores = (past.delayed.get("all", step) ?? []).map(({ thread, variable, value, old, unaware, is_flushed }) =>
    element(
      "p",
      "delayed",
      `${names[thread]} has stored `,
      element("code", "", `${variable} = ${value}`),
      `, but ${unaware.map((other) => names[other]).join(", ")} may still load `,
      element("code", "", old),
      is_flushed && " by an access that is weaker than volatile",
    ),
  );
  return stores.length > 0 && panel("Delayed stores", stores);
}
