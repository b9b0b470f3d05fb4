// Builds a specification by pointing: at lines, patterns, abstractions and options.

import { claimForm } from "./claims.js";
import { button, element, fill, keepingFocus, menu, panel, prose, region } from "./dom.js";
import { DraftStore } from "./drafts.js";
import { baseName } from "./paths.js";
import { listings } from "./source.js";
import { Specification } from "./specification.js";

/** @typedef {import("./specification.js").Predicate} Predicate */

const ON_INTEGERS = ["Signs", "EvenOdd", "Modulo(3)", "Range(0, 3)", "Set(0, 1)", "Intervals(0, 10)", "Point"];
const ON_FLOATS = ["Signs", "FloatSigns", "FloatClasses", "Point"];
const ON_STRINGS = ["StringEmptiness", 'OneOf("on", "off")'];
const ON_COLLECTIONS = ["Emptiness", "BoundedSize(3)", "Contains"];
/** @type {Record<string, string[] | undefined>} */
const ABSTRACTIONS = { int: ON_INTEGERS, long: ON_INTEGERS, float: ON_FLOATS, double: ON_FLOATS, String: ON_STRINGS };
const SWITCHES = [
  ["all", "Go on after the first violation"],
  ["no-slice", "Do not slice"],
  ["no-abstract", "Do not abstract"],
  ["no-fairness", "Count unfair runs too"],
  ["spurious-wakeups", "Let waits end without a notification"],
];

const ENGINES = ["auto", "builtin", "symbolic", "rewrite", "spin"];

/**
 * Lets some lines be chosen. Tab stops at only one of them, and the arrow keys lead to the others.
 * @param {[row: HTMLElement, choose: () => void][]} lines
 */
function makePointable(lines) {
  lines.forEach(([row, onclick], at) => {
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const stride = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (stride) lines[at + stride]?.[0].focus();
      else if (event.key === "Enter" || event.key === " ") onclick();
      else return;
      event.preventDefault();
    };
    const onfocus = () => lines.forEach(([other]) => (other.tabIndex = other === row ? 0 : -1));
    Object.assign(row, { onclick, onkeydown, onfocus, tabIndex: at > 0 ? -1 : 0, role: "button" });
    row.classList.add("pointable");
  });
}

export class Builder {
  /**
   * @param {BuilderData} data
   * @param {SourceFile[]} files
   */
  constructor(data, files) {
    this.data = data;
    this.files = files;
    /** @type {DraftStore<import("./specification.js").Draft>} */
    this.store = new DraftStore([data, files]);
    this.specification = new Specification(data, files, this.store.load());
    this.form = element("div", { className: "form", ...region("Forms") });
    this.claims = element("div", "");
    this.texts = element("div", { className: "texts", ...region("Files") });
    this.source = element("section", "source");
    /** Why the last change was not made, if it was not. */
    this.refusal = "";
    this.file = files[0]?.name ?? "";
    this.listingOf = listings(files, (listing, { name, code }) =>
      makePointable(
        code.flatMap((line) => {
          const row = listing.rows.get(line);
          return row ? [[row, () => this.toggle({ file: name, line })]] : [];
        }),
      ),
    );
    const chooser = menu(
      "File",
      files.map((file) => file.name),
      0,
      (at) => this.change(() => (this.file = files[at].name)),
    );
    const bar = element("div", "controls", chooser, element("span", "quiet", "Click a line to make it a predicate."));
    this.view = element("div", "builder", element("div", "column", bar, this.source), this.form, this.texts);
    this.change(() => {});
  }

  /** @param {Place} place */
  toggle(place) {
    const { specification } = this;
    const meaning = specification.location(place);
    const old = specification.draft.predicates.find((predicate) => specification.spell(predicate.meaning) === meaning);
    const stem = baseName(place.file).replace(/\.\w+$/, "");
    const name = `${stem.toLowerCase()}_${place.line}`;
    this.change(() => (old ? this.remove(old) : specification.addPredicate(name, meaning)));
  }

  /** @param {Predicate} predicate */
  remove(predicate) {
    const users = this.specification.removePredicate(predicate);
    if (users.length > 0) this.refusal = `${predicate.name} is kept, since it is used by ${users.join(", ")}.`;
  }

  /**
   * Draws the form again.
   * @param {() => void} edit
   */
  change(edit) {
    this.refusal = "";
    edit();
    keepingFocus(this.form, () => {
      fill(
        this.form,
        this.predicatesPanel(),
        panel("2. Properties", this.claims),
        this.bindingsPanel(),
        this.optionsPanel(),
      );
      this.drawClaims();
    });
    this.refresh();
    this.form.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * A box for text, which is not drawn again while it is typed in.
   * @param {string} name
   * @param {string} value
   * @param {(value: string) => void} edit
   */
  box(name, value, edit) {
    const oninput = () => {
      edit(made.value);
      this.refresh();
    };
    const made = element("input", { type: "text", ariaLabel: name, value, spellcheck: false, oninput });
    return made;
  }

  /**
   * @param {string} name
   * @param {() => void} edit
   */
  remover(name, edit) {
    return button("✕", () => this.change(edit), { ariaLabel: `Remove ${name}`, className: "remove" });
  }

  predicatesPanel() {
    const { specification } = this;
    const { predicates } = specification.draft;
    const meanings = predicates.map((predicate) =>
      this.box(
        "Meaning",
        specification.spell(predicate.meaning),
        (text) => (predicate.meaning = specification.read(text)),
      ),
    );
    const rows = predicates.map((predicate, position) => {
      const rename = (/** @type {string} */ name) => {
        predicate.name = name;
        meanings.forEach((box, at) => (box.value = specification.spell(predicates[at].meaning)));
        this.drawClaims();
      };
      const remover = this.remover(predicate.name, () => this.remove(predicate));
      const name = this.box("Name", predicate.name, rename);
      // Not at each letter, since a name that is half typed may be another's.
      name.addEventListener("focus", () => specification.bindNames());
      return element("div", "entry", name, "=", meanings[position], remover);
    });
    const fields = this.data.fields.filter((field) => field.is_static);
    const add = (/** @type {Field} */ { name, type }) => {
      const test = type === "boolean" ? "" : type === "ref" ? " != null" : " > 0";
      specification.addPredicate(`${name.split(".").at(-1)}_set`, name + test);
    };
    const options = ["Add a condition on a field…", ...fields.map((field) => field.name)];
    return panel(
      "1. Predicates",
      rows.length > 0
        ? rows
        : element("p", "quiet", "A line's predicate is true while a thread stands just before it."),
      this.refusal && element("p", { className: "diagnostic refusal", role: "alert" }, this.refusal),
      element(
        "div",
        "controls",
        fields.length > 0 && menu("Add a condition", options, 0, (at) => this.change(() => add(fields[at - 1]))),
        button("Write one", () => this.change(() => specification.addPredicate("state", ""))),
      ),
    );
  }

  drawClaims() {
    const { specification } = this;
    const add = () => this.change(() => specification.addClaim());
    fill(
      this.claims,
      specification.draft.claims.map((claim) => claimForm(this, claim)),
      button("Add a property", add, { disabled: specification.choices().length === 0 }),
    );
  }

  bindingsPanel() {
    const { bindings } = this.specification.draft;
    const row = (/** @type {Field} */ field) => {
      const [all, chosen] = [ABSTRACTIONS[field.subject ?? ""] ?? ON_COLLECTIONS, bindings[field.name]];
      const position = all.findIndex((offered) => offered.split("(")[0] === chosen?.split("(")[0]);
      const choose = (/** @type {number} */ at) =>
        this.change(() => (at > 0 ? (bindings[field.name] = all[at - 1]) : delete bindings[field.name]));
      return element(
        "div",
        "entry",
        element("code", "", field.name),
        menu(field.name, ["concrete", ...all.map((offered) => offered.split("(")[0])], position + 1, choose),
        chosen?.includes("(") && this.box("Its parameters", chosen, (text) => (bindings[field.name] = text)),
      );
    };
    const rows = this.data.fields.filter((field) => field.subject).map(row);
    return panel(
      "3. Abstractions",
      rows.length > 0 ? rows : element("p", "quiet", "No field is left that can have one."),
    );
  }

  optionsPanel() {
    const { job } = this.specification.draft;
    const engine = menu("Engine", ENGINES, ENGINES.indexOf(String(job.engine ?? "auto")), (at) =>
      this.change(() => (job.engine = ENGINES[at])),
    );
    const number = (/** @type {string} */ key, /** @type {string} */ text, /** @type {string} */ placeholder) => {
      const box = this.box(
        text,
        String(job[key] || ""),
        (value) => (job[key] = Number(value) > 0 && String(Math.ceil(Number(value)))),
      );
      return element("label", "entry", text, Object.assign(box, { type: "number", min: "1", placeholder }));
    };
    const switches = SWITCHES.map(([key, text]) => {
      const onchange = () => this.change(() => (job[key] = !job[key]));
      return element(
        "label",
        "entry",
        element("input", { type: "checkbox", name: key, checked: Boolean(job[key]), onchange }),
        text,
      );
    });
    const limits = [number("timeout", "Seconds", "300"), number("memory", "Megabytes", "2048")];
    return panel("4. Options", element("label", "entry", "Engine", engine), limits, switches);
  }

  markPredicates() {
    const { specification } = this;
    const listing = this.listingOf(this.file);
    listing.showIn(this.source);
    listing.unmark();
    for (const line of this.files.find((file) => file.name === this.file)?.code ?? []) {
      const here = specification.location({ file: this.file, line });
      const named = specification.draft.predicates.find(({ meaning }) =>
        `${specification.spell(meaning)} `.startsWith(`${here} `),
      );
      if (named) listing.mark(line, "current", element("span", "flag hue0", named.name));
    }
  }

  /** Shows and keeps what the forms say. */
  refresh() {
    const { specification } = this;
    this.markPredicates();
    const [problems, isKept] = [specification.problems(), this.store.save(specification.draft)];
    const text = (/** @type {string} */ name, /** @type {string} */ content, /** @type {string} */ id) => {
      const href = `data:application/octet-stream,${encodeURIComponent(content.toWellFormed())}`;
      const save = element("a", { href, download: name, className: "button" }, "Save");
      const copy = button("Copy", () => void navigator.clipboard.writeText(content));
      return panel(
        name,
        element("pre", { id }, content),
        problems.length === 0 && element("div", "controls", save, copy),
      );
    };
    const clear = () => this.change(() => (this.specification = new Specification(this.data, this.files, null)));
    fill(
      this.texts,
      problems.map((problem) => element("p", { className: "diagnostic error", role: "alert" }, prose(problem))),
      text(specification.fileName, specification.prop(), "prop"),
      text("basl.toml", specification.toml(), "toml"),
      element("p", "quiet", prose("Save both in the folder where you ran basl, and run `basl verify` there.")),
      element(
        "p",
        "quiet",
        isKept ? "This browser keeps your draft." : "This browser keeps no draft, so a reload loses it.",
      ),
      button("Discard the draft", clear),
    );
  }
}
