// Starts the viewer, and opens the world that the address names.
import { readAddress } from './address.js';
import { fetchWorld, requestJson, siteUrl } from './api.js';
import { byId } from './dom.js';
import { Draft, originOf } from './draft/draft.js';
import { storedDraft, storeDraft } from './draft/storage.js';
import { mountEditor } from './editor/editor.js';
import { resolved } from './editor/schema.js';
import { mountUndo } from './editor/undo.js';
import { drawIcons } from './icons.js';
import { Latest } from './latest.js';
import { explain, mountOutageNotice } from './messages.js';
import { copy } from './panels/files.js';
import { mountSeeds } from './panels/seeds.js';
import { mountSignals } from './panels/signals.js';
import { mountTabs } from './panels/tabs.js';
import { mountUseTab } from './panels/use_tab.js';
import { mountWorldPicker } from './panels/world_picker.js';
import { Session } from './session.js';
import { Stage } from './stage.js';

const explainLink = explain("The link's world did not open");

/**
 * The linked world, with the draft that this tab had there before a reload.
 * @param {string} defaultId
 */
async function firstSession(defaultId) {
  let address = readAddress();
  const stored = storedDraft();
  const world = await fetchWorld(address.world ?? defaultId, address.seed).catch((error) => {
    explainLink(error);
    address = {};
    return fetchWorld(defaultId);
  });
  const draft = new Draft({ ...originOf(world), address, file: stored?.file });
  const session = new Session(draft, world);
  if (stored) draft.edit(stored.text, { shelf: stored.shelf });
  return session;
}

/**
 * Follows a link that is pasted into the open page. One to the world on show keeps the draft.
 * @param {Session} session
 * @param {Stage} stage
 * @param {string} defaultId
 */
function followLinks(session, stage, defaultId) {
  const links = new Latest();
  addEventListener('hashchange', ({ newURL }) => {
    // The stage may have written its own address again since.
    const linked = readAddress(newURL);
    const address = { ...linked, exaggeration: linked.exaggeration ?? 1 };
    const { world: id = defaultId, seed } = address;
    links.run(async (signal) => {
      if (id === session.world.id && seed === session.world.seed) return stage.goTo(address);
      const world = await fetchWorld(id, seed, { signal }).catch(explainLink);
      if (world) session.draft.open({ ...originOf(world), address });
      else if (!signal.aborted) stage.saveAddress();
    });
  });
}

async function start() {
  drawIcons();
  mountTabs();
  mountOutageNotice();
  const [catalogue, schema] = await Promise.all(
    ['worlds', 'world.schema.json'].map((path) => requestJson(siteUrl(path))),
  );
  const canEdit = catalogue.inline_worlds;
  const session = await firstSession(catalogue.default);
  const { draft } = session;
  const stage = new Stage(session);
  mountUndo(draft);
  mountSeeds(session);
  mountWorldPicker(session, canEdit);
  mountEditor(session, resolved(schema), () => stage.visibleArea(), canEdit);
  mountUseTab(session, stage, canEdit);
  mountSignals();
  followLinks(session, stage, catalogue.default);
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
