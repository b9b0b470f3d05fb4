// What the builder has been told, and the `.prop` and `basl.toml` texts that say it.

import { formulaFault, piecesOf, RESERVED_WORDS } from "./formula.js";
import { baseName } from "./paths.js";

/**
 * A capital stands for a predicate, or in a pattern with a plural for a chain of them.
 * @type {{title: string, form?: string, plural?: string}[]}
 */
export const PATTERNS = [
  { title: "P never happens", form: "P is absent" },
  { title: "P always holds", form: "P is universal" },
  { title: "P happens at some time", form: "P exists" },
  { title: "P happens at most N times", form: "P exists at most N times" },
  { title: "S comes before any P", form: "S precedes P", plural: "S precede P" },
  { title: "S follows each P", form: "S responds to P", plural: "S respond to P" },
  { title: "A formula of LTL" },
];
export const SCOPES = [
  { title: "in the whole run", form: "globally" },
  { title: "before R", form: "before R" },
  { title: "after Q", form: "after Q" },
  { title: "between Q and R", form: "between Q and R" },
  { title: "after Q, until R", form: "after Q until R" },
];
/** For the N of a pattern, and for the links of a chain. */
export const MOST_TIMES = 20;

const SLOT = /\b[PQRS]\b/g;
const MOST_PREDICATES = 15;
const BUILT_IN = ["assertion", "exception", "deadlock", "race", "termination"];
/** They belong to the run that made this page. */
const DROPPED_KEYS = ["check", "report", "save-trace", "replay"];
const NUMBER_KEYS = /^(timeout|memory|effort|jobs|seed|max-.*)$/;

/**
 * A text has the id of each of the builder's predicates where it names one, so that it follows a new name.
 * @typedef {string | number} Piece
 * @typedef {{id: number, name: string, meaning: Piece[]}} Predicate
 * @typedef {{name: string, pattern: number, scope: number, times: string, slots: Record<string, Piece[]>, formula: Piece[]}} Claim
 * @typedef {{predicates: Predicate[], claims: Claim[], bindings: Record<string, string>, job: Job}} Draft
 */

/**
 * With the escapes that Java and TOML have in common.
 * @param {string} text
 */
function quotedText(text) {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

/**
 * The capitals of a property's pattern and scope.
 * @param {Claim} claim
 * @returns {string[]}
 */
export function lettersOf({ pattern, scope }) {
  const { form } = PATTERNS[pattern];
  return (form && `${form} ${SCOPES[scope].form}`.match(SLOT)) || [];
}

/**
 * @param {Claim} claim
 * @param {string} letter
 */
export function isChain({ pattern }, letter) {
  return PATTERNS[pattern].plural !== undefined && "PS".includes(letter);
}

export class Specification {
  /**
   * @param {BuilderData} data
   * @param {SourceFile[]} files
   * @param {Draft | null} draft
   */
  constructor({ job, names, predicates }, files, draft) {
    this.files = files;
    this.reserved = [...names, ...BUILT_IN, ...RESERVED_WORDS];
    /** Those of the `.prop` files that were given. */
    this.given = predicates.filter((name) => !RESERVED_WORDS.includes(name));
    const lasting = Object.entries(job).filter(([key]) => !DROPPED_KEYS.includes(key));
    /** @type {Draft} */
    this.draft = draft ?? { predicates: [], claims: [], bindings: {}, job: Object.fromEntries(lasting) };
    const used = [job.prop ?? [], job.inputs ?? []].flat().map((path) => baseName(String(path)));
    this.fileName = "spec.prop";
    for (let at = 2; used.includes(this.fileName); at += 1) this.fileName = `spec${at}.prop`;
  }

  /** All that a property can use. */
  choices() {
    return [...this.draft.predicates.map(({ id }) => id), ...this.given];
  }

  /** @param {Piece[]} pieces */
  spell(pieces) {
    return pieces.map((piece) => this.draft.predicates.find(({ id }) => id === piece)?.name ?? piece).join("");
  }

  /**
   * @param {string} text
   * @returns {Piece[]}
   */
  read(text) {
    return piecesOf(text).map((piece) => this.draft.predicates.find(({ name }) => name === piece)?.id ?? piece);
  }

  /** Ties each name to the predicate that has it now, which it may not have had when it was typed. */
  bindNames() {
    const bound = (/** @type {Piece[]} */ pieces) =>
      pieces.flatMap((piece) => (typeof piece === "string" ? this.read(piece) : piece));
    for (const predicate of this.draft.predicates) predicate.meaning = bound(predicate.meaning);
    for (const claim of this.draft.claims) claim.formula = bound(claim.formula);
  }

  ownNames() {
    return [...this.draft.predicates, ...this.draft.claims].map(({ name }) => name);
  }

  /** @param {string} wish */
  freshName(wish) {
    const stem = wish.replace(/\W+/g, "_").replace(/^(?![a-z])/i, "p");
    // A predicate would take the place of a variable of its name.
    const taken = [...this.reserved, ...this.ownNames(), ...this.draft.predicates.flatMap(({ meaning }) => meaning)];
    let name = stem;
    for (let at = 2; taken.includes(name); at += 1) name = `${stem}_${at}`;
    return name;
  }

  /**
   * @param {string} wish
   * @param {string} meaning
   */
  addPredicate(wish, meaning) {
    const { predicates } = this.draft;
    const id = Math.max(0, ...predicates.map((other) => other.id)) + 1;
    predicates.push({ id, name: this.freshName(wish), meaning: this.read(meaning) });
  }

  /** @param {Claim} claim */
  piecesUsedBy(claim) {
    return PATTERNS[claim.pattern].form ? Object.values(claim.slots).flat() : claim.formula;
  }

  /**
   * Removes it, unless that would change something else. Gives the names of those that use it.
   * @param {Predicate} predicate
   */
  removePredicate(predicate) {
    const { predicates, claims } = this.draft;
    const uses = (/** @type {Piece[]} */ pieces) => pieces.includes(predicate.id) || pieces.includes(predicate.name);
    const users = [
      ...predicates.filter((other) => other !== predicate && uses(other.meaning)),
      ...claims.filter((claim) => uses(this.piecesUsedBy(claim))),
    ];
    if (users.length === 0) {
      predicates.splice(predicates.indexOf(predicate), 1);
      // A formula is kept while a pattern is chosen in its place.
      for (const claim of claims.filter(({ formula }) => formula.includes(predicate.id))) claim.formula = [];
    }
    return users.map(({ name }) => name);
  }

  addClaim() {
    const claim = { name: this.freshName("rule"), pattern: 0, scope: 0, times: "1", slots: {}, formula: [] };
    this.draft.claims.push(claim);
    this.reshape(claim, {});
  }

  /**
   * Gives a property another pattern or scope. A capital that is new to it gets a likely predicate, for good.
   * @param {Claim} claim
   * @param {{pattern?: number, scope?: number}} shape
   */
  reshape(claim, shape) {
    Object.assign(claim, shape);
    const choices = this.choices();
    const chainOf = (/** @type {string} */ letter) =>
      claim.slots[letter] ?? [choices["PSQR".indexOf(letter) % choices.length] ?? "true"];
    if (!PATTERNS[claim.pattern].form && claim.formula.length === 0) {
      claim.formula = this.read(`[] (${this.spell([chainOf("P")[0]])} -> <> ${this.spell([chainOf("S")[0]])})`);
    }
    const slots = lettersOf(claim).map((letter) => [
      letter,
      chainOf(letter).slice(0, isChain(claim, letter) ? undefined : 1),
    ]);
    claim.slots = Object.fromEntries(slots);
  }

  /** @param {Place} place */
  location({ file, line }) {
    const name = baseName(file);
    const isUnique = this.files.filter((other) => baseName(other.name) === name).length === 1;
    const isPlain = isUnique && /^[A-Z]\w*\.java$/.test(name);
    return `at ${isPlain ? name : quotedText(isUnique ? name : file)}:${line}`;
  }

  /** @param {Claim} claim */
  claimFault(claim) {
    const names = this.choices().map((choice) => this.spell([choice]));
    const used = new Set(this.piecesUsedBy(claim).map((piece) => this.spell([piece])));
    if (names.filter((name) => used.has(name)).length > MOST_PREDICATES)
      return `has more than ${MOST_PREDICATES} predicates`;
    const { form } = PATTERNS[claim.pattern];
    if (!form) return formulaFault(this.spell(claim.formula), names);
    const isBound = /^(0|[1-9]\d*)$/.test(claim.times) && Number(claim.times) <= MOST_TIMES;
    return form.includes("N") && !isBound ? `needs an N from 0 to ${MOST_TIMES}` : undefined;
  }

  /**
   * @param {Predicate} predicate
   * @param {number} position
   */
  predicateFault({ meaning }, position) {
    const pieces = piecesOf(this.spell(meaning));
    const early = this.draft.predicates.slice(position).find(({ name }) => pieces.includes(name));
    if (early) return `uses \`${early.name}\`, which is not above it`;
    return pieces.some((piece) => piece.trim()) ? undefined : "needs a location or a condition";
  }

  /** What would keep basl from reading the text. Only basl can tell whether a condition fits the program. */
  problems() {
    const { predicates, claims } = this.draft;
    const written = this.ownNames();
    const nameFault = (/** @type {string} */ name, /** @type {number} */ at) => {
      if (!/^[a-z_]\w*$/i.test(name)) return "is no name: use letters, digits and _";
      return this.reserved.includes(name) || written.indexOf(name) < at ? "is taken" : undefined;
    };
    const faults = [
      ...written.map((name, at) => [name, nameFault(name, at)]),
      ...predicates.map((predicate, at) => [predicate.name, this.predicateFault(predicate, at)]),
      ...claims.map((claim) => [claim.name, this.claimFault(claim)]),
    ];
    return [...new Set(faults.filter(([, fault]) => fault).map(([name, fault]) => `"${name}" ${fault}.`))];
  }

  /** @param {Claim} claim */
  demand({ pattern, scope, times, slots, formula }) {
    const { form, plural } = PATTERNS[pattern];
    if (!form) return `ltl ${this.spell(formula)}`;
    const words = `${(slots.S?.length > 1 && plural) || form.replace("N", () => times)} ${SCOPES[scope].form}`;
    return words.replace(SLOT, (letter) => slots[letter].map((piece) => this.spell([piece])).join(", "));
  }

  prop() {
    const { predicates, claims, bindings } = this.draft;
    const parts = [
      predicates.map(({ name, meaning }) => `predicate ${name} = ${this.spell(meaning)};\n`),
      claims.map((claim) => `property ${claim.name} = ${this.demand(claim)};\n`),
      Object.entries(bindings).map(([field, abstraction]) => `bind ${field} : ${abstraction};\n`),
    ];
    return parts
      .map((lines) => lines.join(""))
      .filter(Boolean)
      .join("\n");
  }

  toml() {
    const prop = [this.draft.job.prop ?? [], this.prop() ? this.fileName : []].flat().map(String);
    /** @type {Job} */
    const job = { inputs: [], ...this.draft.job, prop, check: this.draft.claims.map((claim) => claim.name) };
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
