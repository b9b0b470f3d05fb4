// Keeps the builder's work in the browser, so that it outlasts a reload.

/**
 * FNV-1a.
 * @param {string} text
 */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** @template T */
export class DraftStore {
  /** @param {unknown} subject What the draft is about. A page about anything else does not get it. */
  constructor(subject) {
    const code = document.querySelector("script[type=module]")?.textContent;
    this.key = `basl ${location.pathname} ${hashOf(JSON.stringify([subject, code]))}`;
  }

  /** @returns {T | null} */
  load() {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Gives whether it is kept. A browser may refuse, as in a frame of a CI service.
   * @param {T} draft
   */
  save(draft) {
    try {
      localStorage.setItem(this.key, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }
}
