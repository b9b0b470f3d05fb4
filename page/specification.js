// What the builder has been told, and the `.prop` and `basl.toml` texts that say it.

import { baseName } from "./dom.js";

/** A capital stands for a predicate. */
export const PATTERNS = [
  ["P never happens", "P is absent"],
  ["P always holds", "P is universal"],
  ["P happens at some time", "P exists"],
  ["P happens at most once", "P exists at most 1 times"],
  ["S comes before any P", "S precedes P"],
  ["S follows each P", "S responds to P"],
];
export const SCOPES = [
  ["in the whole run", "globally"],
  ["before R", "before R"],
  ["after Q", "after Q"],
  ["between Q and R", "between Q and R"],
  ["after Q, until R", "after Q until R"],
];
export const SLOT = /\b[PQRS]\b/g;

const BUILT_IN = ["assertion", "exception", "deadlock", "race"];
/** They belong to the run that made this page. */
const DROPPED_KEYS = ["check", "report", "save-trace", "replay"];
const NUMBER_KEYS = /^(timeout|memory|effort|jobs|seed|max-.*)$/;

/**
 * @typedef {{name: string, meaning: string}} Predicate
 * @typedef {{name: string, pattern: number, scope: number, slots: Record<string, Predicate>}} Claim
 */

/**
 * With the escapes that Java and TOML have in common.
 * @param {string} text
 */
function quotedText(text) {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

/** @param {Claim} claim */
export function sentence({ pattern, scope }) {
  return `${PATTERNS[pattern][1]} ${SCOPES[scope][1]}`;
}

export class Specification {
  /** @type {Predicate[]} */
  predicates = [];
  /** @type {Claim[]} */
  claims = [];
  /** @type {Map<string, string>} */
  bindings = new Map();

  /**
   * @param {BuilderData} data
   * @param {SourceFile[]} files
   */
  constructor({ job, names }, files) {
    this.files = files;
    this.reserved = [...names, ...BUILT_IN];
    /** @type {Job} */
    this.job = Object.fromEntries(Object.entries(job).filter(([key]) => !DROPPED_KEYS.includes(key)));
    const used = [job.prop ?? [], job.inputs ?? []].flat().map((path) => baseName(String(path)));
    this.fileName = "spec.prop";
    for (let at = 2; used.includes(this.fileName); at += 1) this.fileName = `spec${at}.prop`;
  }

  names() {
    return [...this.reserved, ...[...this.predicates, ...this.claims].map((named) => named.name)];
  }

  /** @param {string} wish */
  freshName(wish) {
    const stem = wish.replace(/\W+/g, "_").replace(/^(?![a-z])/i, "p");
    let name = stem;
    for (let at = 2; this.names().includes(name); at += 1) name = `${stem}_${at}`;
    return name;
  }

  /**
   * @param {string} wish
   * @param {string} meaning
   */
  addPredicate(wish, meaning) {
    this.predicates.push({ name: this.freshName(wish), meaning });
  }

  /** @param {Predicate} predicate */
  removePredicate(predicate) {
    this.predicates = this.predicates.filter((other) => other !== predicate);
    if (this.predicates.length === 0) this.claims = [];
  }

  /** @param {Place} place */
  location({ file, line }) {
    const name = baseName(file);
    const isUnique = this.files.filter((other) => baseName(other.name) === name).length === 1;
    const isPlain = isUnique && /^[A-Z]\w*\.java$/.test(name);
    return `at ${isPlain ? name : quotedText(isUnique ? name : file)}:${line}`;
  }

  /**
   * The predicate in a slot: the one that was chosen, or else a likely one.
   * @param {Claim} claim
   * @param {string} slot
   */
  filling({ slots }, slot) {
    const likely = this.predicates["PSQR".indexOf(slot) % this.predicates.length];
    return this.predicates.includes(slots[slot]) ? slots[slot] : likely;
  }

  /** What would keep basl from reading the text. */
  problems() {
    const names = this.names();
    const written = [...this.predicates, ...this.claims].map((named) => named.name);
    return [
      ...written
        .filter((name) => !/^[a-z_]\w*$/i.test(name))
        .map((name) => `"${name}" is no name: use letters, digits and _.`),
      ...written
        .filter((name) => names.indexOf(name) !== names.lastIndexOf(name))
        .map((name) => `The name ${name} is taken.`),
      ...this.predicates
        .filter((predicate) => !predicate.meaning.trim())
        .map((predicate) => `${predicate.name} needs a location or a condition.`),
    ].filter((problem, at, all) => all.indexOf(problem) === at);
  }

  prop() {
    const property = (/** @type {Claim} */ claim) =>
      `property ${claim.name} = ${sentence(claim).replace(SLOT, (slot) => this.filling(claim, slot).name)};\n`;
    const parts = [
      this.predicates.map((predicate) => `predicate ${predicate.name} = ${predicate.meaning};\n`),
      this.claims.map(property),
      [...this.bindings].map(([field, abstraction]) => `bind ${field} : ${abstraction};\n`),
    ];
    return parts
      .map((lines) => lines.join(""))
      .filter(Boolean)
      .join("\n");
  }

  toml() {
    const prop = [this.job.prop ?? [], this.prop() ? this.fileName : []].flat().map(String);
    /** @type {Job} */
    const job = { inputs: [], ...this.job, prop, check: this.claims.map((claim) => claim.name) };
    if (job.engine !== "spin") delete job.bitstate;
    const line = (/** @type {[string, Job[string]]} */ [key, value]) => {
      if (Array.isArray(value)) return value.length > 0 ? `${key} = [${value.map(quotedText).join(", ")}]\n` : "";
      if (!value) return "";
      const isBare = value === true || (NUMBER_KEYS.test(key) && /^(0|[1-9]\d{0,14})(\.\d+)?$/.test(value));
      return `${key} = ${isBare ? value : quotedText(value)}\n`;
    };
    return Object.entries(job).map(line).join("");
  }
}
