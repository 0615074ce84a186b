// Starts the viewer, and wires the controls that are always in sight.
import { readAddress } from './address.js';
import { fetchWorld, requestJson, siteUrl } from './api.js';
import { byId, toast, toastError } from './dom.js';
import { mountEditor } from './editor/editor.js';
import { mountJsonTab } from './editor/json_tab.js';
import { resolved } from './editor/schema.js';
import { drawIcons } from './icons.js';
import { copy } from './panels/files.js';
import { mountSignals } from './panels/signals.js';
import { mountTabs } from './panels/tabs.js';
import { mountUseTab } from './panels/use_tab.js';
import { mountWorldPicker } from './panels/world_picker.js';
import { Session } from './session.js';
import { Stage } from './stage.js';

/** @param {string} defaultId */
async function addressedWorld(defaultId) {
  const { world = defaultId, seed } = readAddress();
  return fetchWorld(world, seed).catch((error) => {
    toast(`The link's world did not open: ${error.message}`);
    history.replaceState(null, '', '#');
    return fetchWorld(defaultId);
  });
}

/** @param {Session} session */
function mountSeed(session) {
  const box = byId('seed');
  const showSeed = () => (box.value = session.world.seed);
  /** @param {string} seed */
  const reseed = (seed) => session.reseed(seed).catch(toastError).finally(showSeed);
  box.onchange = () => reseed(box.value);
  byId('dice').onclick = () => reseed(String(Math.floor(Math.random() * 1e6)));
  session.on('world', showSeed);
  showSeed();
}

/** @param {Session} session */
function mountUndo(session) {
  byId('undo').onclick = () => session.undo();
  byId('redo').onclick = () => session.redo();
  session.on('state', () => {
    byId('undo').disabled = !session.canUndo;
    byId('redo').disabled = !session.canRedo;
  });
  addEventListener('keydown', (event) => {
    const key = event.key?.toLowerCase();
    const isInText = document.activeElement?.matches('textarea, input:not([type])');
    if (!(event.ctrlKey || event.metaKey) || isInText || (key !== 'z' && key !== 'y')) return;
    event.preventDefault();
    if (key === 'y' || event.shiftKey) session.redo();
    else session.undo();
  });
}

async function start() {
  drawIcons();
  mountTabs();
  const [catalogue, schema] = await Promise.all(
    ['worlds', 'world.schema.json'].map((path) => requestJson(siteUrl(path))),
  );
  const session = new Session(await addressedWorld(catalogue.default));
  const stage = new Stage(session);
  const visibleArea = () => stage.visibleArea();
  mountSeed(session);
  mountUndo(session);
  mountWorldPicker(session);
  mountEditor(session, resolved(schema), visibleArea);
  mountJsonTab(session);
  mountUseTab(session, stage);
  mountSignals();
  if (!catalogue.inline_worlds) {
    for (const id of ['layers', 'materials', 'settings', 'json']) {
      byId(id).prepend('This server has editing switched off. ');
    }
  }
  byId('share').onclick = () => {
    stage.saveAddress();
    copy(location.href, 'Link copied');
  };
  addEventListener('hashchange', async () => {
    const address = readAddress();
    const world = await addressedWorld(catalogue.default);
    stage.expect({ exaggeration: 1, ...address });
    session.open(world);
  });
  // For the browser's console, and the tests.
  Object.assign(window, { viewer: { session, stage } });
}

start().catch((error) => {
  Object.assign(byId('faults'), { hidden: false, textContent: error.message });
  throw error;
});
