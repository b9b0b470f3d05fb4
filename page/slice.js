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
    searches[position]?.faded.find(([name]) => name === file.name)?.[1] ?? [];
  let chosen = Math.max(
    0,
    files.findIndex((file) => faded(file).length > 0),
  );
  const show = () => {
    const [listing, lines] = [listingOf(files[chosen].name), faded(files[chosen])];
    listing.unmark();
    lines.forEach((line) => listing.mark(line, "faded"));
    fill(holder, listing.view);
    fill(
      summary,
      lines.length > 0
        ? `${counted(lines.length, "faded line")} cannot affect it.`
        : "No line of this file is sliced away.",
    );
  };
  show();
  const names = searches.map((search) => search.properties.map((property) => property.name).join(", "));
  const chooseFile = (/** @type {number} */ at) => {
    chosen = at;
    show();
  };
  const bar = element(
    "div",
    "controls",
    menu(
      "File",
      files.map((file) => file.name),
      chosen,
      chooseFile,
    ),
    searches.some((search) => search.faded.length > 0) &&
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
