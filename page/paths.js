// Names a file by as much of its path as tells it from the others.

/** @type {Map<string, string>} */
const shortNames = new Map();

/** @param {string} path */
export function baseName(path) {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** @param {string[]} paths All that the page may name. */
export function tellApart(paths) {
  const ending = (/** @type {string} */ path, /** @type {number} */ parts) =>
    path.split(/[/\\]/).slice(-parts).join("/");
  for (const namesakes of Map.groupBy(new Set(paths), baseName).values()) {
    let parts = 1;
    const areDistinct = () => new Set(namesakes.map((path) => ending(path, parts))).size === namesakes.length;
    while (!areDistinct() && namesakes.some((path) => ending(path, parts).length < path.length)) parts += 1;
    for (const path of namesakes) shortNames.set(path, ending(path, parts));
  }
}

/** @param {string} path */
export function shortName(path) {
  return shortNames.get(path) || baseName(path) || path;
}

/** @param {Place} place */
export function brief({ file, line }) {
  return shortName(file) + (line ? `:${line}` : "");
}
