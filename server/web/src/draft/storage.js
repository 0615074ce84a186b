// Keeping the draft through a reload. The address holds only the world on the map, which has no
// comments and none of the edits that the server has refused or not yet seen.
import { readAddress } from '../address.js';
import { withSeed } from './seed.js';

/** Two servers can share a host, under different path prefixes. */
const key = `knoll draft ${location.pathname}`;

function addressedWorld() {
  const { world, seed } = readAddress();
  return JSON.stringify([world, seed]);
}

/**
 * To be called whenever the draft or the address has changed.
 * @param {import('./draft.js').Draft} draft
 */
export function storeDraft({ text, shelf, seed, origin }) {
  // An unedited world is not kept, so that a reload follows its file on the server.
  const isUnedited = origin.world && text === withSeed(origin.text, seed);
  const kept = { world: addressedWorld(), text, shelf, file: origin.file };
  try {
    if (isUnedited) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(kept));
  } catch {
    // Storage is full or forbidden. The draft then lasts as long as the page does.
  }
}

/**
 * The draft that this tab had, if it was at the address that it has now.
 * @returns {{text: string, shelf: import('./draft.js').Shelf,
 *   file: import('./draft.js').Origin['file']} | undefined}
 */
export function storedDraft() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(key) ?? '{}');
    return kept.world === addressedWorld() ? kept : undefined;
  } catch {
    return undefined;
  }
}
