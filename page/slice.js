// The source, with the lines that a search's slice left out faded.

import { counted, element, fill, menu } from "./dom.js";
import { listings } from "./source.js";

/**
 * @param {Data} data
 * @param {number} position Of the search.
 */
export function sliceView({ files, searches }, position) {
  const [listingOf, holder, summary] = [listings(files), element("section", "source"), element("span", "quiet")];
  const faded = (/** @type {SourceFile} */ file) =>
    searches[position]?.faded.find((own) => own[0] === file.name)?.[1] ?? [];
  let chosen = Math.max(
    0,
    files.findIndex((own) => faded(own).length > 0),
  );
  const show = () => {
    const [listing, lines] = [listingOf(files[chosen].name), faded(files[chosen])];
    listing.unmark();
    lines.forEach((own) => listing.mark(own, "faded"));
    fill(holder, listing.view);
    fill(
      summary,
      lines.length > 0
        ? `${counted(lines.length, "faded line")} cannot affect it.`
        : "No line of this file is sliced away.",
    );
  };
  show();
  const names = searches.map((own) => own.properties.map((property) => property.name).join(", "));
  const chooseFile = (/** @type {number} */ at) => {
    chosen = at;
    show();
  };
  const bar = element(
    "div",
    "controls",
    menu(
      "File",
      files.map((own) => own.name),
      chosen,
      chooseFile,
    ),
    searches.some((own) => own.faded.length > 0) &&
      element(
        "label",
        "",
        "sliced for ",
        menu("Property", names, position, (at) => (location.hash = `#source/${at}`)),
        " ",
        summary,
      ),
  );
  return element("div", "column", bar, holder);
}
