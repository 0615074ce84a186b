// Starts the viewer, and opens the world that the address names.
import { readAddress } from './address.js';
import { fetchCatalogue, fetchWorld, requestJson, siteUrl } from './api.js';
import { byId } from './dom.js';
import { Draft } from './draft/draft.js';
import { digestsIn } from './draft/file_names.js';
import { storedDraft, storeDraft } from './draft/storage.js';
import { mountEditor } from './editor/editor.js';
import { resolved } from './editor/schema.js';
import { mountUndo } from './editor/undo.js';
import { drawIcons } from './icons.js';
import { Latest } from './latest.js';
import { mountPicks } from './map/picks.js';
import { explain, mountOutageNotice } from './messages.js';
import { fetchOrigin } from './origins.js';
import { copy } from './panels/files.js';
import { mountSeeds } from './panels/seeds.js';
import { mountSignals } from './panels/signals.js';
import { mountTabs } from './panels/tabs.js';
import { mountUseTab } from './panels/use_tab.js';
import { mountWorldPicker } from './panels/world_picker.js';
import { Drawing } from './places/drawing.js';
import { Pen } from './places/pen.js';
import { dropStrayClicks } from './press.js';
import { Session } from './session.js';
import { Stage } from './stage.js';
import { WaterWay } from './water/water_way.js';

/** @typedef {import('./api.js').Catalogue} Catalogue */

const explainLink = explain("The link's world did not open");

/**
 * The world of an address that names none. A link with a seed or a place in it means the default
 * world, so only a bare address gets the featured one.
 * @param {Catalogue} catalogue
 * @param {string} url
 */
function unnamedWorld(catalogue, url) {
  return new URL(url).hash === '' ? catalogue.featured : catalogue.default;
}

/**
 * The linked world, with the draft that this tab had there before a reload.
 * @param {Catalogue} catalogue
 */
async function firstSession(catalogue) {
  let address = readAddress();
  const stored = storedDraft();
  const id = address.world ?? unnamedWorld(catalogue, location.href);
  const world = await fetchWorld(id, address.seed).catch((error) => {
    explainLink(error);
    address = {};
    return fetchWorld(catalogue.default);
  });
  const origin = await fetchOrigin(world);
  const draft = new Draft({ ...origin, address, file: stored?.file ?? origin.file });
  const session = new Session(draft, world);
  if (stored) draft.edit(stored.text, { shelf: stored.shelf });
  // The address holds the same world without its comments, which is no step to go back to.
  draft.forgetHistory();
  return session;
}

/**
 * Follows a link that is pasted into the open page. One to the world on show keeps the draft.
 * @param {Session} session
 * @param {Stage} stage
 * @param {Catalogue} catalogue
 */
function followLinks(session, stage, catalogue) {
  const links = new Latest();
  addEventListener('hashchange', ({ newURL }) => {
    // The stage may have written its own address again since.
    const linked = readAddress(newURL);
    const address = { ...linked, exaggeration: linked.exaggeration ?? 1 };
    const { world: id = unnamedWorld(catalogue, newURL), seed } = address;
    links.run(async (signal) => {
      if (id === session.world.id && seed === session.world.seed) return stage.goTo(address);
      const origin = await fetchWorld(id, seed, { signal })
        .then((world) => fetchOrigin(world, { signal }))
        .catch(explainLink);
      if (origin) session.draft.open({ ...origin, address });
      else if (!signal.aborted) stage.saveAddress();
    });
  });
}

/**
 * A click on the map is the pen's if it wants it, and otherwise follows the water from there.
 * @param {Session} session
 * @param {Stage} stage
 * @param {Pen} pen
 * @param {boolean} canEdit
 */
function mountMapTools(session, stage, pen, canEdit) {
  if (!stage.terrain) return undefined;
  const drawing = canEdit ? new Drawing(pen, stage, stage.terrain) : undefined;
  const way = new WaterWay(session, stage.terrain);
  mountPicks(stage.terrain.map, (pick) => drawing?.take(pick) || way.take(pick));
  pen.on('change', () => pen.subject && way.clear());
  return drawing;
}

async function start() {
  drawIcons();
  dropStrayClicks();
  mountTabs();
  mountOutageNotice();
  const [catalogue, schema] = await Promise.all([
    fetchCatalogue(),
    requestJson(siteUrl('world.schema.json')),
  ]);
  const canEdit = catalogue.inline_worlds;
  const session = await firstSession(catalogue);
  const { draft } = session;
  const stage = new Stage(session);
  const pen = new Pen(draft, () => stage.visibleArea());
  const drawing = mountMapTools(session, stage, pen, canEdit);
  const files = [...digestsIn(catalogue).keys()];
  mountUndo(pen);
  mountSeeds(session);
  mountWorldPicker(session, canEdit);
  mountEditor({ session, schema: resolved(schema), pen, drawing, files, canEdit });
  mountUseTab(session, stage, catalogue);
  mountSignals();
  followLinks(session, stage, catalogue);
  draft.on('change', () => storeDraft(draft));
  stage.on('address', () => storeDraft(draft));
  byId('share').onclick = () => {
    stage.saveAddress();
    const caveat = session.isCurrent ? '' : '. It shows the map, which lacks your latest edits.';
    copy(location.href, `Link copied${caveat}`);
  };
  // For the browser's console, and the tests.
  Object.assign(window, { viewer: { draft, session, stage } });
}

start().catch((error) => {
  Object.assign(byId('faults'), { hidden: false, textContent: error.message });
  throw error;
});
