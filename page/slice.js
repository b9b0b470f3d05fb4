// The source, with the lines that cannot affect a search's verdicts faded.

import { counted, element, fill, menu } from "./dom.js";
import { listings } from "./source.js";

/**
 * Nothing is claimed of the others, since a search that is cut off may not have met all the code.
 * @param {Search} search
 */
function decidedBy(search) {
  return search.properties.filter(({ verdict }) => verdict !== "unknown").map(({ name }) => name);
}

/**
 * @param {Data} data
 * @param {number} position Of the search.
 */
export function sliceView({ files, searches }, position) {
  const [listingOf, holder, summary] = [listings(files), element("section", "source"), element("p", "quiet")];
  const search = searches.at(position);
  const faded = (/** @type {SourceFile} */ file) => search?.faded.find(([name]) => name === file.name)?.[1] ?? [];
  const show = (/** @type {number} */ at) => {
    const [listing, lines] = [listingOf(files[at].name), faded(files[at])];
    listing.unmark();
    lines.forEach((line) => listing.mark(line, "faded"));
    listing.showIn(holder);
    const claim = search && `${counted(lines.length, "faded line")} cannot affect ${decidedBy(search).join(", ")}.`;
    fill(summary, lines.length > 0 ? claim : "No line of this file is known to be irrelevant.");
  };
  const first = Math.max(
    0,
    files.findIndex((file) => faded(file).length > 0),
  );
  show(first);
  const names = searches.map(({ properties }) => properties.map((property) => property.name).join(", "));
  const hasFaded = searches.some((other) => other.faded.some(([, lines]) => lines.length > 0));
  const bar = element(
    "div",
    "controls",
    menu(
      "File",
      files.map((file) => file.name),
      first,
      show,
    ),
    hasFaded && names.length > 1 && menu("Property", names, position, (at) => (location.hash = `#source/${at}`)),
    hasFaded && summary,
  );
  return element("div", "column", bar, holder);
}
