// The builder's form for one property: a pattern with its predicates, or a formula.

import { button, element, menu } from "./dom.js";
import { INFIXES, PREFIXES } from "./formula.js";
import { isChain, lettersOf, MOST_TIMES, PATTERNS, SCOPES } from "./specification.js";

/**
 * @typedef {import("./specification.js").Claim} Claim
 * @typedef {import("./builder.js").Builder} Editor
 */

const OPERATORS = "[] always, <> eventually, U until, W weak until, R release, -> implies";

/**
 * @param {Editor} editor
 * @param {Claim} claim
 * @param {string} letter
 */
function slotForm(editor, claim, letter) {
  const { specification } = editor;
  const [choices, chain] = [specification.choices(), claim.slots[letter]];
  const link = (/** @type {string | number} */ chosen, /** @type {number} */ position) => {
    const all = choices.includes(chosen) ? choices : [chosen, ...choices];
    const label = position > 0 ? `${letter}, link ${position + 1}` : letter;
    const names = all.map((choice) => specification.spell([choice]));
    return element(
      "div",
      "entry",
      position > 0 ? "and then" : `${letter} is`,
      menu(label, names, all.indexOf(chosen), (at) => editor.change(() => (chain[position] = all[at]))),
      chain.length > 1 && editor.remover(label, () => chain.splice(position, 1)),
      position === chain.length - 1 && isChain(claim, letter) && chain.length < MOST_TIMES && longer,
    );
  };
  const next = choices.find((choice) => !Object.values(claim.slots).flat().includes(choice)) ?? chain[0];
  const longer = button("and then…", () => editor.change(() => chain.push(next)), {
    ariaLabel: `Add a link to ${letter}`,
  });
  return chain.map(link);
}

/**
 * @param {Editor} editor
 * @param {Claim} claim
 */
function formulaForm(editor, claim) {
  const { specification } = editor;
  const box = editor.box(
    "Formula",
    specification.spell(claim.formula),
    (text) => (claim.formula = specification.read(text)),
  );
  box.setSelectionRange(box.value.length, box.value.length);
  const key = (/** @type {string} */ word) =>
    button(word, () => {
      const [start, end] = [box.selectionStart ?? 0, box.selectionEnd ?? 0];
      box.setRangeText(`${/[^\s(!]$/.test(box.value.slice(0, start)) ? " " : ""}${word} `, start, end, "end");
      box.dispatchEvent(new Event("input"));
      box.focus();
    });
  const names = specification.choices().map((choice) => specification.spell([choice]));
  return [
    element("div", "entry", box),
    element("div", "keypad", [...PREFIXES, ...INFIXES, "(", ")", ...names].map(key)),
    element("p", "quiet", OPERATORS),
  ];
}

/**
 * @param {Editor} editor
 * @param {Claim} claim
 */
export function claimForm(editor, claim) {
  const { specification } = editor;
  const { claims } = specification.draft;
  const { form } = PATTERNS[claim.pattern];
  const shapes = (
    /** @type {string} */ name,
    /** @type {"pattern" | "scope"} */ key,
    /** @type {{title: string}[]} */ all,
  ) =>
    menu(
      name,
      all.map(({ title }) => title),
      claim[key],
      (at) => editor.change(() => specification.reshape(claim, { [key]: at })),
    );
  const times = editor.box("N", claim.times, (text) => (claim.times = text));
  return element(
    "div",
    "claim",
    element(
      "div",
      "entry",
      editor.box("Property", claim.name, (name) => (claim.name = name)),
      editor.remover(claim.name, () => claims.splice(claims.indexOf(claim), 1)),
    ),
    element("div", "controls", shapes("Pattern", "pattern", PATTERNS), form && shapes("Scope", "scope", SCOPES)),
    form ? lettersOf(claim).flatMap((letter) => slotForm(editor, claim, letter)) : formulaForm(editor, claim),
    form?.includes("N") &&
      element("label", "entry", "N is", Object.assign(times, { type: "number", min: "0", max: String(MOST_TIMES) })),
  );
}
