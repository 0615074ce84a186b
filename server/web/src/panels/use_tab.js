// The Use tab: the world file, the style, code for other clients, and exports of the view.
import { lastingUrl, requestBlob, requestJson, siteUrl } from '../api.js';
import { byId, el, segments, singleClick } from '../dom.js';
import { areaUrl, rounded } from '../ground.js';
import { explain } from '../messages.js';
import { exportCommands, needsWorldFile } from './export_commands.js';
import { copy, download, fileStem } from './files.js';
import { snippets } from './snippets.js';
import { chooseWorldFile, saveWorldFile, worldFileName } from './world_file.js';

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

/**
 * A box of code, and the button that copies it.
 * @param {string} noun
 */
function codeBox(noun) {
  const label = { tabIndex: 0, role: 'region', 'aria-label': noun };
  const code = el('pre', { id: noun.toLowerCase().replace(' ', '-'), ...label });
  const onclick = () => copy(code.textContent ?? '', `${noun} copied`);
  const button = el('button', { onclick }, `Copy ${noun[0].toLowerCase()}${noun.slice(1)}`);
  return { code, button };
}

/** @param {Session} session */
function styleSection(session) {
  const { code, button } = codeBox('Style URL');
  const refresh = () => (code.textContent = lastingUrl(session.world, '/style.json'));
  session.on('world', refresh);
  refresh();
  return [
    el('h2', {}, 'The atlas as a MapLibre style'),
    el('div', { className: 'row' }, code, button),
  ];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 * @param {import('../api.js').Catalogue} catalogue
 */
function exportSection(session, stage, catalogue) {
  const names = Object.keys(exportCommands);
  const product = select('Export', Object.fromEntries(names.map((name) => [name, name])));
  const { code, button } = codeBox('Command');
  const note = el('p', { className: 'note' });
  const refresh = () => {
    const { world, draft } = session;
    const file = needsWorldFile(world, catalogue) ? worldFileName(draft) : undefined;
    code.textContent = exportCommands[product.value]({ world, area: stage.visibleArea(), file });
    const where = world.files ? 'into the folder that holds its other files' : 'first';
    note.textContent = file ? `Download the world file ${where}, and run the command there.` : '';
    note.hidden = !file;
  };
  product.onchange = refresh;
  stage.on('view', refresh);
  refresh();
  const row = el('div', { className: 'row' }, product, button);
  return [el('h2', {}, 'Export the area in view'), code, row, note];
}

/**
 * @param {import('../draft/draft.js').Draft} draft
 * @param {boolean} canEdit
 */
function worldFileSection(draft, canEdit) {
  const onclick = singleClick(() => saveWorldFile(draft));
  const buttons = [
    el('button', { className: 'primary', onclick }, 'Download world file'),
    canEdit && el('button', { onclick: () => chooseWorldFile(draft) }, 'Open a file'),
  ];
  return [el('h2', {}, 'World file'), el('div', { className: 'row' }, ...buttons)];
}

/**
 * @param {import('../api.js').World} world
 * @param {import('../ground.js').Area} area
 * @param {number} size cells along a side
 * @param {string} extension
 * @returns {Promise<string>} what a reader of the file needs to know
 */
async function saveHeightmap(world, area, size, extension) {
  const facts = await requestJson(areaUrl(world, area, size, 'json'));
  const range = [Math.floor(facts.min), Math.floor(facts.max) + 1];
  const url = areaUrl(world, area, size, extension, { encoding: 'gray16', range });
  const spacing = rounded(facts.spacing, 5);
  const stem = `${fileStem(world.title)}_${size + 1}px_${spacing}m_${range.join('to')}m`;
  download(await requestBlob(url), `${stem}.${extension}`);
  return `Samples are ${spacing} m apart, and heights span ${range.join(' to ')} m.`;
}

/**
 * @param {Session} session
 * @param {Stage} stage
 */
function heightmapSection(session, stage) {
  const format = select('Format', { png: '16-bit PNG', r16: 'r16', f32: 'f32', tif: 'GeoTIFF' });
  const samples = select('Samples', { 257: '257 × 257', 513: '513 × 513', 1025: '1025 × 1025' });
  samples.value = '1025';
  const note = el('p', { id: 'heightmap-note', className: 'note', role: 'status' });
  const button = el('button', { 'aria-label': 'Download heightmap' }, 'Download');

  /** @returns {Parameters<typeof saveHeightmap>} */
  const order = () => [session.world, stage.visibleArea(), Number(samples.value) - 1, format.value];
  /** The facts of the last download hold for as long as the button would give the same file. */
  let saved = { url: '', facts: '' };
  const refresh = () => {
    const isSaved = saved.url === areaUrl(...order());
    note.textContent = isSaved ? saved.facts : 'A square as wide as the view, north row first.';
  };
  button.onclick = singleClick(async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    const url = areaUrl(...order());
    const facts = await saveHeightmap(...order()).catch(explain('There is no heightmap'));
    if (facts) saved = { url, facts };
    button.ariaBusy = null;
    refresh();
  });
  format.onchange = samples.onchange = refresh;
  stage.on('view', refresh);
  refresh();
  const row = el('div', { className: 'row' }, format, samples, button);
  return [el('h2', {}, 'Heightmap'), row, note];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 */
function snippetSection(session, stage) {
  const { code, button } = codeBox('Snippet');
  const names = Object.keys(snippets);
  let client = names[0];
  const refresh = () => (code.textContent = snippets[client](session.world, stage.camera()));
  const choose = (/** @type {string} */ value) => {
    client = names.find((name) => name.toLowerCase() === value) ?? client;
    refresh();
  };
  stage.on('view', refresh);
  refresh();
  const group = { className: 'segments', role: 'radiogroup', 'aria-label': 'Client' };
  return [
    el('h2', {}, 'In your own map or game'),
    el('div', group, ...segments('client', names, client, choose)),
    code,
    button,
  ];
}

/**
 * @param {Session} session
 * @param {Stage} stage
 * @param {import('../api.js').Catalogue} catalogue
 */
export function mountUseTab(session, stage, catalogue) {
  byId('use').append(
    ...worldFileSection(session.draft, catalogue.inline_worlds),
    ...styleSection(session),
    ...snippetSection(session, stage),
    ...exportSection(session, stage, catalogue),
    ...heightmapSection(session, stage),
    el(
      'p',
      { className: 'note links' },
      el('a', { href: siteUrl('openapi.json') }, 'OpenAPI'),
      el('a', { href: siteUrl('viewer/licences.txt') }, 'Licences of the libraries'),
    ),
  );
}
