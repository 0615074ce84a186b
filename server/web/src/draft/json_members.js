// Where the members of an object or a list lie in a text, and which comments belong to each.
import { createScanner } from 'jsonc-parser';

/**
 * Offsets, in rising order. `comma` is absent from the last member.
 * @typedef {object} Member
 * @property {number} lead where the comments directly above or before it start
 * @property {number} start
 * @property {number} end
 * @property {number} [comma]
 * @property {number} next just past its comma, or its end
 * @property {number} trail where the comments that finish its line end
 */

/** @typedef {{start: number, end: number, text: string}} Token */

/**
 * The commas, comments and line breaks between two offsets.
 * @param {string} text
 * @param {number} from
 * @param {number} to
 */
function tokensBetween(text, from, to) {
  const scanner = createScanner(text.slice(from, to));
  /** @type {Token[]} */
  const tokens = [];
  for (let start = from; start < to; start = from + scanner.getPosition()) {
    scanner.scan();
    const end = Math.min(from + scanner.getPosition(), to);
    const token = text.slice(start, end);
    if (token === '\n' || token.trim() !== '') tokens.push({ start, end, text: token });
  }
  return tokens;
}

/**
 * Shares out what follows a comma or an opening bracket. Comments that finish that line stay with
 * it. The others lead the next member, unless a blank line parts them from it.
 * @param {Token[]} tokens
 * @param {boolean} hasNext
 */
function shareOut(tokens, hasNext) {
  const lineEnd = tokens.findIndex(({ text }) => text === '\n');
  const trailing = tokens.slice(0, lineEnd >= 0 ? lineEnd : hasNext ? 0 : undefined);
  /** @type {number | undefined} */
  let lead;
  tokens.slice(trailing.length).forEach(({ start, text }, i, rest) => {
    if (text !== '\n') lead ??= start;
    else if (rest[i - 1]?.text === '\n') lead = undefined;
  });
  return { trail: trailing.at(-1)?.end, lead };
}

/**
 * @param {string} text
 * @param {import('jsonc-parser').Node} container
 * @returns {Member[]}
 */
export function membersOf(text, { offset, length, children = [] }) {
  const closer = offset + length - 1;
  const opening = tokensBetween(text, offset + 1, children[0]?.offset ?? closer);
  let { lead } = shareOut(opening, true);
  return children.map(({ offset: start, length }, i) => {
    const end = start + length;
    const gap = tokensBetween(text, end, children[i + 1]?.offset ?? closer);
    const commaIndex = gap.findIndex((token) => token.text === ',');
    const shares = shareOut(gap.slice(commaIndex + 1), i + 1 < children.length);
    const { start: comma, end: next = end } = gap[commaIndex] ?? {};
    const member = { lead: lead ?? start, start, end, comma, next, trail: shares.trail ?? next };
    lead = shares.lead;
    return member;
  });
}
