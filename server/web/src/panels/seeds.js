// The ways to choose a seed: the box, the dice, and a sheet of pictures.
import { byId, el } from '../dom.js';
import { defaultSeed, randomSeed, withSeed } from '../draft/seed.js';
import { toast } from '../messages.js';
import { Sheet } from './sheet.js';

const seedsAtOnce = 12;

/**
 * @param {import('../session.js').Session} session
 * @param {(seed: string) => void} reseed
 */
function mountSheet(session, reseed) {
  /** @type {Set<string>} */
  const offered = new Set();
  const offerMore = () => {
    const cards = [];
    while (cards.length < seedsAtOnce) {
      const seed = randomSeed();
      if (offered.has(seed)) continue;
      offered.add(seed);
      const choose = () => {
        sheet.close();
        reseed(seed);
      };
      cards.push(sheet.add({ id: session.world.id, seed, title: seed }, choose));
    }
    cards[0].focus();
    cards[0].scrollIntoView();
  };
  const more = el('button', { onclick: offerMore }, 'More seeds');
  const sheet = new Sheet('seed-sheet', 'Seeds', [more]);
  byId('seeds').onclick = () => {
    offered.clear();
    offered.add(session.draft.seed);
    sheet.open();
    offerMore();
  };
}

/** @param {import('../session.js').Session} session */
export function mountSeeds(session) {
  const { draft } = session;
  const box = byId('seed');
  const showSeed = () => (box.value = draft.seed);
  /** @param {string} seed */
  const reseed = (seed) => {
    const text = withSeed(draft.text, seed);
    if (text === undefined) toast('The JSON has no place for a seed. Mend it first.');
    else draft.edit(text);
    showSeed();
  };
  box.onchange = () => box.value === draft.seed || reseed(box.value || defaultSeed);
  byId('dice').onclick = () => reseed(randomSeed());
  mountSheet(session, reseed);
  draft.on('change', showSeed);
  showSeed();
}
