// Changes that take settings out of the draft. Those go on its shelf, and return from there when
// the change is made the other way.
import { remove, setSource, setValue } from '../draft/json_edits.js';
import { pointerOf } from '../draft/json_text.js';
import { oneLine } from '../draft/world_text.js';
import { choiceOf } from './spellings.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {import('../draft/draft.js').Draft} Draft */
/** @typedef {import('../draft/json_text.js').Path} Path */

/** A mask's keys that are in the unit of whatever its type measures. */
const measuredKeys = ['min', 'max', 'falloff'];

/**
 * Whether two types have a key, and mean the same by it.
 * @param {string} key
 * @param {Schema} from
 * @param {Schema} to
 */
function meansTheSame(key, { properties: from }, { properties: to }) {
  if (measuredKeys.includes(key) && !(from.fractal && to.fractal)) return false;
  return from[key] === to[key] || JSON.stringify(from[key]) === JSON.stringify(to[key]);
}

/**
 * Gives an object another type. It keeps only the keys that mean the same in both.
 * @param {Draft} draft
 * @param {Path} path
 * @param {Schema} from
 * @param {Schema} to
 * @param {Record<string, any>} suggested for the keys of a type that it has not had before
 */
export function retyped({ text, json, shelf }, path, from, to, suggested) {
  const slot = (/** @type {Schema} */ { title }) => `${pointerOf(path)}#${title}`;
  /** @param {Schema} shape */
  const ownKeys = ({ properties }) =>
    Object.keys(properties).filter((key) => key !== 'type' && !meansTheSame(key, from, to));
  text = setValue(text, [...path, 'type'], to.title);
  // Correcting a misspelt type changes nothing else, since its keys were never another type's.
  const given = json.value([...path, 'type']) ?? from.title;
  if (choiceOf(given, [from.title]) !== from.title) return { text, shelf };

  /** @type {Record<string, string>} */
  const shelved = {};
  for (const key of Object.keys(from.properties)) {
    const source = json.source([...path, key]);
    if (source !== undefined) shelved[key] = source;
  }
  for (const key of ownKeys(from)) text = remove(text, [...path, key]);
  for (const key of ownKeys(to)) {
    const source = shelf[slot(to)] ? shelf[slot(to)][key] : oneLine(suggested[key]);
    if (source !== undefined) text = setSource(text, [...path, key], source);
  }
  return { text, shelf: { ...shelf, [slot(from)]: shelved } };
}

/**
 * Takes an optional object out of the world, or puts it back as it was.
 * @param {Draft} draft
 * @param {Path} path
 */
export function switched({ text, json, shelf }, path) {
  const slot = `${pointerOf(path)}#off`;
  const source = json.source(path);
  if (source === undefined) return { text: setSource(text, path, shelf[slot]?.source ?? '{}') };
  return { text: remove(text, path), shelf: { ...shelf, [slot]: { source } } };
}

/**
 * Moves what is noted by pointer along with the items of a list.
 * @template T
 * @param {Record<string, T>} notes
 * @param {Path} path of the list
 * @param {(index: number) => number | undefined} newIndex nothing for an item that is gone
 * @returns {Record<string, T>}
 */
export function renumbered(notes, path, newIndex) {
  const prefix = `${pointerOf(path)}/`;
  const entries = Object.entries(notes).flatMap(([pointer, note]) => {
    const found = pointer.startsWith(prefix) && /^(\d+)(.*)/.exec(pointer.slice(prefix.length));
    if (!found) return [[pointer, note]];
    const index = newIndex(Number(found[1]));
    return index === undefined ? [] : [[`${prefix}${index}${found[2]}`, note]];
  });
  return Object.fromEntries(entries);
}
