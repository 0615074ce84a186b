// The button that names the world, and the sheet of worlds that it opens.
import { fetchCatalogue, isInline } from '../api.js';
import { byId, el } from '../dom.js';
import { defaultSeed } from '../draft/seed.js';
import { worldText } from '../draft/world_text.js';
import { Latest } from '../latest.js';
import { explain } from '../messages.js';
import { fetchOrigin } from '../origins.js';
import { loadPicture, thumbnailUrl } from '../pictures.js';
import { Sheet } from './sheet.js';
import { showTab } from './tabs.js';
import { chooseWorldFile } from './world_file.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../session.js').Session} Session */

const pictureDelayMs = 300;

/** Open sea, with materials ready for the first land that rises from it. */
const emptyWorld = {
  title: 'New world',
  view: { center: [0, 0], zoom: 13 },
  layers: [{ name: 'sea floor', type: 'constant', value: -120 }],
  materials: [
    { name: 'sand', color: '#d6c79a' },
    { name: 'grass', color: '#8aa85f', mask: [{ type: 'height', min: 5, falloff: 3 }] },
    {
      name: 'forest',
      color: '#4f7a48',
      mask: [
        { type: 'height', min: 60, max: 400, falloff: 55 },
        { type: 'perlin', frequency: 0.001, fractal: { type: 'fbm' }, min: 0.1, falloff: 0.5 },
      ],
    },
    { name: 'heath', color: '#9c9770', mask: [{ type: 'height', min: 600, falloff: 200 }] },
  ],
  objects: [
    {
      kind: 'tree',
      spacing: 10,
      size: [5, 12, 5],
      colors: ['#3b6b3a'],
      mask: [
        { type: 'material', name: 'forest' },
        { type: 'field', name: 'depth', max: 0 },
      ],
    },
  ],
};

/**
 * The draft's seed if the user chose it, and nothing if it only came with a served world.
 * @param {import('../draft/draft.js').Draft} draft
 * @param {{id: string, seed: string}[]} served
 */
function chosenSeed({ seed, origin }, served) {
  const given = served.find(({ id }) => id === origin.world?.id)?.seed ?? defaultSeed;
  return seed === given ? undefined : seed;
}

/**
 * @param {Sheet} sheet
 * @param {import('../draft/draft.js').Draft} draft
 */
async function offerWorlds(sheet, draft) {
  const { signal } = sheet;
  const { worlds } = await fetchCatalogue({ signal });
  const seed = chosenSeed(draft, worlds);
  sheet.note = seed ? `at seed ${seed}` : '';
  /** @param {World} world */
  const open = async (world) => {
    const origin = await fetchOrigin(world, { signal });
    if (signal.aborted) return;
    sheet.close();
    draft.open(origin);
  };
  for (const { id, title, surface } of worlds) {
    const isCurrent = id === draft.origin.world?.id;
    const card = sheet.add({ id, seed, title, note: `${id} · ${surface}`, isCurrent }, (world) =>
      world.then(open).catch(explain(`${title} did not open`)),
    );
    if (isCurrent) card.focus();
  }
}

/** @param {Session} session */
function mountNameplate(session) {
  const picture = /** @type {HTMLImageElement} */ (document.getElementById('world-picture'));
  const requests = new Latest();
  let timer = 0;
  const refresh = () => {
    const { world } = session;
    document.title = `${world.title} · knoll`;
    byId('world-title').textContent = world.title;
    byId('world-note').textContent = world.surface + (isInline(world) ? ' · edited' : '');
    /** @param {AbortSignal} signal */
    const load = (signal) =>
      loadPicture(picture, thumbnailUrl(world), { signal }).catch(explain('There is no picture'));
    clearTimeout(timer);
    timer = window.setTimeout(() => requests.run(load), pictureDelayMs);
  };
  session.on('world', refresh);
  refresh();
}

/**
 * @param {Session} session
 * @param {boolean} canEdit
 */
export function mountWorldPicker(session, canEdit) {
  const { draft } = session;
  /** @type {(label: string, act: () => void) => HTMLElement} */
  const action = (label, act) => {
    const onclick = () => {
      sheet.close();
      act();
    };
    return el('button', { onclick, hidden: !canEdit }, label);
  };
  const sheet = new Sheet('picker', 'Worlds', [
    action('New world', () => {
      draft.open({ text: worldText(emptyWorld, draft.seed) });
      showTab('places');
    }),
    action('Open a file', () => chooseWorldFile(draft)),
  ]);
  byId('world').onclick = () => {
    sheet.open();
    offerWorlds(sheet, draft).catch(explain('There is no list of worlds'));
  };
  mountNameplate(session);
}
