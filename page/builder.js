// Builds a specification by pointing: at lines, patterns, abstractions and options.

import { baseName, button, element, fill, menu, panel } from "./dom.js";
import { listings } from "./source.js";
import { PATTERNS, SCOPES, sentence, SLOT, Specification } from "./specification.js";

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

export class Builder {
  /**
   * @param {BuilderData} data
   * @param {SourceFile[]} files
   */
  constructor(data, files) {
    this.fields = data.fields;
    this.specification = new Specification(data, files);
    this.form = element("div", "form");
    this.texts = element("div", "texts");
    this.source = element("section", "source");
    this.file = files[0]?.name ?? "";
    this.listingOf = listings(files, (listing, file) => {
      for (const line of file.code) {
        const row = listing.rows.get(line);
        if (!row) continue;
        const onclick = () => this.toggle({ file: file.name, line });
        const onkeydown = (/** @type {KeyboardEvent} */ event) => void (event.key === "Enter" && onclick());
        Object.assign(row, { onclick, onkeydown, tabIndex: 0, role: "button" }).classList.add("pointable");
      }
    });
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
    const old = specification.predicates.find((predicate) => predicate.meaning === meaning);
    const name = `${baseName(place.file)
      .replace(/\.\w+$/, "")
      .toLowerCase()}_${place.line}`;
    this.change(() => (old ? specification.removePredicate(old) : specification.addPredicate(name, meaning)));
  }

  /**
   * Draws the form again, and keeps the keyboard's place in it.
   * @param {() => void} edit
   */
  change(edit) {
    const controls = () => [...this.form.querySelectorAll("input, select, button")];
    const focused = controls().findIndex((control) => control === document.activeElement);
    edit();
    this.claims = element("div", "");
    fill(
      this.form,
      this.predicatesPanel(),
      panel("2. Properties", this.claims),
      this.bindingsPanel(),
      this.optionsPanel(),
    );
    this.refresh();
    this.drawClaims();
    const again = controls()[focused];
    if (again instanceof HTMLElement) again.focus();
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

  /** @param {() => void} edit */
  remover(edit) {
    return button("✕", () => this.change(edit), { ariaLabel: "Remove", className: "remove" });
  }

  predicatesPanel() {
    const { specification } = this;
    const rows = specification.predicates.map((predicate) => {
      const rename = (/** @type {string} */ name) => {
        predicate.name = name;
        this.drawClaims();
      };
      const meaning = this.box("Meaning", predicate.meaning, (text) => (predicate.meaning = text));
      return element(
        "div",
        "entry",
        this.box("Name", predicate.name, rename),
        "=",
        meaning,
        this.remover(() => specification.removePredicate(predicate)),
      );
    });
    const fields = this.fields.filter((field) => field.is_static);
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
      fields.length > 0 && menu("Add a condition", options, 0, (at) => this.change(() => add(fields[at - 1]))),
    );
  }

  drawClaims() {
    const { specification } = this;
    const { predicates, claims } = specification;
    const rows = claims.map((claim) => {
      const slot = (/** @type {string} */ letter) => {
        const chosen = predicates.indexOf(specification.filling(claim, letter));
        const choose = (/** @type {number} */ at) => this.change(() => (claim.slots[letter] = predicates[at]));
        return element(
          "label",
          "",
          `${letter} is `,
          menu(
            letter,
            predicates.map((predicate) => predicate.name),
            chosen,
            choose,
          ),
        );
      };
      return element(
        "div",
        "claim",
        element(
          "div",
          "entry",
          this.box("Property", claim.name, (name) => (claim.name = name)),
          this.remover(() => claims.splice(claims.indexOf(claim), 1)),
        ),
        menu(
          "Pattern",
          PATTERNS.map(([title]) => title),
          claim.pattern,
          (at) => this.change(() => (claim.pattern = at)),
        ),
        menu(
          "Scope",
          SCOPES.map(([title]) => title),
          claim.scope,
          (at) => this.change(() => (claim.scope = at)),
        ),
        element("div", "", (sentence(claim).match(SLOT) ?? []).map(slot)),
      );
    });
    const add = () =>
      this.change(() => claims.push({ name: specification.freshName("rule"), pattern: 0, scope: 0, slots: {} }));
    if (this.claims) fill(this.claims, rows, button("Add a property", add, { disabled: predicates.length === 0 }));
  }

  bindingsPanel() {
    const { bindings } = this.specification;
    const row = (/** @type {Field} */ field) => {
      const [all, chosen] = [ABSTRACTIONS[field.subject ?? ""] ?? ON_COLLECTIONS, bindings.get(field.name)];
      const position = all.findIndex((offered) => offered.split("(")[0] === chosen?.split("(")[0]);
      const choose = (/** @type {number} */ at) =>
        this.change(() => (at > 0 ? bindings.set(field.name, all[at - 1]) : bindings.delete(field.name)));
      return element(
        "div",
        "entry",
        element("code", "", field.name),
        menu(field.name, ["concrete", ...all.map((offered) => offered.split("(")[0])], position + 1, choose),
        chosen?.includes("(") && this.box("Its parameters", chosen, (text) => bindings.set(field.name, text)),
      );
    };
    const rows = this.fields.filter((field) => field.subject).map(row);
    return panel(
      "3. Abstractions",
      rows.length > 0 ? rows : element("p", "quiet", "No field is left that can have one."),
    );
  }

  optionsPanel() {
    const { job } = this.specification;
    const engines = ["builtin", "spin"];
    const engine = menu("Engine", engines, Number(job.engine === "spin"), (at) =>
      this.change(() => (job.engine = engines[at])),
    );
    const number = (/** @type {string} */ key, /** @type {string} */ text, /** @type {string} */ placeholder) => {
      const box = this.box(
        text,
        String(job[key] ?? ""),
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

  refresh() {
    const { specification } = this;
    const listing = this.listingOf(this.file);
    if (listing.view.parentNode !== this.source) fill(this.source, listing.view);
    listing.unmark();
    for (const line of specification.files.find((file) => file.name === this.file)?.code ?? []) {
      const here = specification.location({ file: this.file, line });
      const named = specification.predicates.find((predicate) => `${predicate.meaning} `.startsWith(`${here} `));
      if (named) listing.mark(line, "current", element("span", "flag hue0", named.name));
    }
    const text = (/** @type {string} */ name, /** @type {string} */ content, /** @type {string} */ id) => {
      const href = `data:application/octet-stream,${encodeURIComponent(content.toWellFormed())}`;
      const save = element("a", { href, download: name, className: "button" }, "Save");
      return panel(
        name,
        element("pre", { id }, content),
        save,
        " ",
        button("Copy", () => void navigator.clipboard.writeText(content)),
      );
    };
    fill(
      this.texts,
      specification
        .problems()
        .map((problem) => element("p", { className: "diagnostic error", role: "alert" }, problem)),
      text(specification.fileName, specification.prop(), "prop"),
      text("basl.toml", specification.toml(), "toml"),
      element(
        "p",
        "quiet",
        "Save both in the folder where you ran basl, and run ",
        element("code", "", "basl verify"),
        " there.",
      ),
    );
  }
}
