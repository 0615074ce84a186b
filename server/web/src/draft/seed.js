// The seed, which is a key of the draft's text like any other.
import { setSource } from './json_edits.js';
import { JsonText } from './json_text.js';

export const defaultSeed = '0';

export function randomSeed() {
  return String(Math.floor(Math.random() * 1e6));
}

/** @param {JsonText} json */
export function seedOf(json) {
  const source = json.source(['seed']);
  if (source === undefined) return defaultSeed;
  // A long run of digits is a seed as it is spelt, though no double holds it.
  return /^-?\d+$/.test(source) ? source : String(json.value(['seed']));
}

/**
 * Works on a broken text too, since it replaces one value or adds to the very top.
 * @param {string} text
 * @param {string} seed
 * @returns {string | undefined} nothing if the text does not even start an object
 */
export function withSeed(text, seed) {
  const json = new JsonText(text);
  const root = json.node([]);
  if (root?.type !== 'object' || (json.brokenLine && !root.children?.length)) return undefined;
  return seedOf(json) === seed ? text : setSource(text, ['seed'], JSON.stringify(seed), 0);
}
