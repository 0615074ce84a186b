// The Use tab: the world file, a heightmap of the view, and code for other clients.
import { request, requestJson, siteUrl } from '../api.js';
import { byId, el, segments, toastError } from '../dom.js';
import { worldText } from '../editor/world_text.js';
import { areaUrl, rounded } from '../ground.js';
import { suggestedCamera } from '../map/terrain_map.js';
import { copy, download, fileStem } from './files.js';
import { snippets } from './snippets.js';
import { chooseWorldFile } from './world_picker.js';

/** @typedef {import('../session.js').Session} Session */
/** @typedef {import('../stage.js').Stage} Stage */

/**
 * @param {string} label
 * @param {Record<string, string>} options texts by value
 */
function select(label, options) {
  const items = Object.entries(options).map(([value, text]) => el('option', { value }, text));
  return el('select', { 'aria-label': label }, ...items);
}

/** @param {Session} session */
function worldFileSection(session) {
  const save = () => {
    const { world } = session;
    const text = worldText(world.definition, world.seed);
    download(new Blob([text], { type: 'application/json' }), `${fileStem(world)}.json`);
  };
  const buttons = [
    el('button', { onclick: save }, 'Download world file'),
    el('button', { onclick: () => chooseWorldFile(session) }, 'Open a file'),
  ];
  return [el('h2', {}, 'World file'), el('div', { className: 'row' }, ...buttons)];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 */
function heightmapSection(session, stage) {
  const format = select('Format', { png: '16-bit PNG', r16: 'r16', f32: 'f32', tif: 'GeoTIFF' });
  const samples = select('Samples', { 257: '257 × 257', 513: '513 × 513', 1025: '1025 × 1025' });
  samples.value = '1025';
  const note = el('p', { className: 'note' }, 'A square as wide as the view, north row first.');
  const save = async () => {
    const { world } = session;
    const area = stage.visibleArea();
    const size = Number(samples.value) - 1;
    const extension = format.value;
    const facts = await requestJson(areaUrl(world, area, size, 'json'));
    const range = [Math.floor(facts.min), Math.floor(facts.max) + 1];
    const url = areaUrl(world, area, size, extension, { encoding: 'gray16', range });
    const spacing = rounded(facts.spacing, 5);
    const name = `${fileStem(world)}_${size + 1}px_${spacing}m_${range.join('to')}m.${extension}`;
    download(await (await request(url)).blob(), name);
    note.textContent = `Samples are ${spacing} m apart, and heights span ${range.join(' to ')} m.`;
  };
  const button = el('button', { onclick: () => save().catch(toastError) }, 'Download');
  button.ariaLabel = 'Download heightmap';
  const row = el('div', { className: 'row' }, format, samples, button);
  return [el('h2', {}, 'Heightmap'), row, note];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 */
function snippetSection(session, stage) {
  const code = el('pre', { id: 'snippet', tabIndex: 0 });
  const names = Object.keys(snippets);
  let client = names[0];
  const refresh = () => {
    const { world } = session;
    code.textContent = snippets[client](world, stage.terrain?.camera() ?? suggestedCamera(world));
  };
  const choose = (/** @type {string} */ value) => {
    client = names.find((name) => name.toLowerCase() === value) ?? client;
    refresh();
  };
  session.on('world', refresh);
  stage.terrain?.map.on('moveend', refresh);
  refresh();
  const group = { className: 'segments', role: 'radiogroup', 'aria-label': 'Client' };
  const onclick = () => copy(code.textContent ?? '', 'Snippet copied');
  return [
    el('h2', {}, 'In your own map or game'),
    el('div', group, ...segments('client', names, client, choose)),
    code,
    el('button', { className: 'primary', onclick }, 'Copy snippet'),
  ];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 */
export function mountUseTab(session, stage) {
  byId('use').append(
    ...snippetSection(session, stage),
    ...heightmapSection(session, stage),
    ...worldFileSection(session),
    el(
      'p',
      { className: 'note links' },
      el('a', { href: siteUrl('openapi.json') }, 'OpenAPI'),
      el('a', { href: siteUrl('viewer/licences.txt') }, 'Licences of MapLibre and three.js'),
    ),
  );
}
