// Reads the formulas and conditions that are typed into the builder.

/** What a predicate cannot be called, since a `.prop` file would read it as something else. */
export const RESERVED_WORDS = "_ true false is exists precede precedes respond responds".split(" ");
export const PREFIXES = ["[]", "<>", "!"];
export const INFIXES = ["&&", "||", "->", "<->", "U", "W", "R"];

const MOST_TOKENS = 400;

/**
 * Pieces that together are the text. A name with dots is one piece, and so is what is in quotes or is a location.
 * @param {string} text
 */
export function piecesOf(text) {
  const piece =
    /\bat\s+[\w$.]+\s*:\s*\w+(?:\([\w$.]*\))?|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\d_$.]+|\[\]|<-?>|->|&&|\|\||[^]/gu;
  return Array.from(text.matchAll(piece), ([found]) => found);
}

/**
 * Why a text is no formula of LTL, if it is none.
 * @param {string} text
 * @param {string[]} predicates
 */
export function formulaFault(text, predicates) {
  const tokens = piecesOf(text).filter((piece) => piece.trim());
  let [wantsOperand, depth] = [true, 0];
  for (const token of tokens) {
    if (!wantsOperand) {
      if (token === ")" && depth > 0) depth -= 1;
      else if (INFIXES.includes(token)) wantsOperand = true;
      else return `has \`${token}\` where an operator should be`;
    } else if (token === "(") depth += 1;
    else if ([...predicates, "true", "false"].includes(token)) wantsOperand = false;
    else if (!PREFIXES.includes(token)) return `has \`${token}\`, which is no predicate`;
  }
  if (wantsOperand) return "ends where a predicate should be";
  if (depth > 0) return "lacks a `)`";
  return tokens.length > MOST_TOKENS ? "is too long" : undefined;
}
