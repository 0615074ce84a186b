// The button that names the world, and the gallery that it opens.
import { fetchWorld, postWorld, requestJson, siteUrl, worldUrl } from '../api.js';
import { byId, el, toastError } from '../dom.js';
import { areaUrl, suggestedArea } from '../ground.js';
import { iconButton } from '../icons.js';

/** @typedef {import('../api.js').World} World */

/** @param {World} world */
function thumbnail(world) {
  const query = { encoding: 'relief' };
  if (world.surface === 'sphere') return worldUrl(world, '/tiles/0/0/0.png', query);
  return areaUrl(world, suggestedArea(world, 700), 255, 'png', query);
}

/**
 * Asks for a world file, and opens it.
 * @param {import('../session.js').Session} session
 */
export function chooseWorldFile(session) {
  const input = el('input', { type: 'file', accept: '.json,.jsonc,application/json' });
  input.onchange = () => {
    const file = input.files?.[0];
    if (!file) return;
    postWorld(file).then(
      (world) => session.open(world),
      (error) => toastError(`${file.name}: ${error.message}`),
    );
  };
  input.click();
}

/**
 * @param {{id: string, title: string, surface: string}} entry
 * @param {(world: World) => void} choose
 */
function card({ id, title, surface }, choose) {
  const picture = el('img', { alt: '' });
  const world = fetchWorld(id);
  world.then((loaded) => (picture.src = thumbnail(loaded)), toastError);
  const onclick = () => world.then(choose, toastError);
  const caption = [el('strong', {}, title), el('small', {}, `${id} · ${surface}`)];
  return el('button', { onclick }, picture, ...caption);
}

/** @param {import('../session.js').Session} session */
export function mountWorldPicker(session) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById('picker'));
  const gallery = el('div', { className: 'gallery' });
  const openFile = () => {
    dialog.close();
    chooseWorldFile(session);
  };
  dialog.append(
    el(
      'header',
      {},
      el('h2', {}, 'Worlds'),
      el('button', { onclick: openFile }, 'Open a file'),
      iconButton('remove', 'Close', { onclick: () => dialog.close() }),
    ),
    gallery,
  );
  dialog.onclick = ({ target }) => target === dialog && dialog.close();

  /** @param {World} world */
  const choose = (world) => {
    dialog.close();
    session.open(world);
  };
  byId('world').onclick = async () => {
    const { worlds } = (await requestJson(siteUrl('worlds')).catch(toastError)) ?? { worlds: [] };
    gallery.replaceChildren(...worlds.map((/** @type {World} */ entry) => card(entry, choose)));
    dialog.showModal();
  };

  let timer = 0;
  const refresh = () => {
    const { world } = session;
    document.title = `${world.title} · knoll`;
    byId('world-title').textContent = world.title;
    byId('world-note').textContent = world.surface + (world.id.startsWith('~') ? ' · edited' : '');
    clearTimeout(timer);
    timer = window.setTimeout(() => (byId('world-picture').src = thumbnail(world)), 300);
  };
  session.on('world', refresh);
  refresh();
}
