// A run's state at any step, found by binary search among the changes. So a jump costs what a step does.

/** @template K, V */
export class Versions {
  /** @type {Map<K, {steps: number[], values: V[]}>} */
  all = new Map();

  /**
   * Steps must not go down.
   * @param {K} key
   * @param {number} step
   * @param {V} value
   */
  set(key, step, value) {
    const versions = this.all.get(key) ?? { steps: [], values: [] };
    this.all.set(key, versions);
    versions.steps.push(step);
    versions.values.push(value);
  }

  /**
   * @param {K} key
   * @param {number} step
   * @returns {V | undefined}
   */
  get(key, step) {
    const { steps, values } = this.all.get(key) ?? { steps: [], values: [] };
    let [low, high] = [0, steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (steps[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return values[low - 1];
  }
}

/**
 * A call with its callers, which it shares with the stacks of other steps.
 * @typedef {{call: Call, depth: number, caller: Frame | undefined}} Frame
 */

/**
 * @param {Frame | undefined} top
 * @param {number} depth
 */
export function frameAt(top, depth) {
  while (top && top.depth > depth) top = top.caller;
  return top;
}

export class Past {
  /** @type {Versions<number, Frame | undefined>} */
  stacks = new Versions();
  /** @type {Versions<number, Standing>} */
  standings = new Versions();
  /** @type {Versions<number, HeapObject>} */
  objects = new Versions();
  /** @type {Versions<string, Variable>} */
  globals = new Versions();
  /** @type {Versions<"all", DelayedStore[]>} */
  delayed = new Versions();

  /** @param {ProgramTrace} trace */
  constructor(trace) {
    [...trace.moments, trace.end].forEach((changes, step) => {
      for (const { thread, kept, calls } of changes.stacks ?? []) {
        let top = frameAt(this.stacks.get(thread, step), kept);
        for (const call of calls) top = { call, depth: (top?.depth ?? 0) + 1, caller: top };
        this.stacks.set(thread, step, top);
      }
      for (const standing of changes.standings ?? []) this.standings.set(standing.thread, step, standing);
      for (const object of changes.objects ?? []) this.objects.set(object.id, step, object);
      for (const variable of changes.globals ?? []) this.globals.set(variable.name, step, variable);
      if (changes.delayed) this.delayed.set("all", step, changes.delayed);
    });
  }
}
