// The Layers, Materials and World tabs, and the faults shown beside their fields.
import { byId, el } from '../dom.js';
import { rounded } from '../ground.js';
import { Form } from './form.js';

/** @typedef {import('./schema.js').Schema} Schema */

/**
 * The row that a fault names, or the nearest one around it that is on the page.
 * @param {string} pointer
 */
function rowFor(pointer) {
  for (let at = pointer; at.startsWith('/'); at = at.slice(0, at.lastIndexOf('/'))) {
    const row = document.querySelector(`[data-pointer="${CSS.escape(at)}"]`);
    if (row) return row;
  }
  return undefined;
}

/** @param {import('../api.js').Fault[]} faults */
function showFaults(faults) {
  for (const old of byId('pages').querySelectorAll('[data-pointer] .fault')) old.remove();
  for (const old of document.querySelectorAll('[aria-invalid]')) old.ariaInvalid = null;
  for (const { pointer, detail } of faults) {
    const row = rowFor(pointer);
    const message = el('p', { className: 'fault' }, detail);
    if (row instanceof HTMLDetailsElement) {
      row.firstElementChild?.after(message);
    } else if (row) {
      row.append(message);
      for (const input of row.querySelectorAll('input, select')) input.ariaInvalid = 'true';
    }
  }
  byId('faults').hidden = faults.length === 0;
  const places = faults.map(({ pointer, detail }) => (pointer ? `Fix ${pointer}` : detail));
  byId('faults').textContent = `${places.join('. ')}. The map shows the last good terrain.`;
}

/**
 * Values that make a new layer plain to see, at the scale of the view.
 * @param {Schema} shape
 * @param {string} list
 * @param {import('../api.js').World} world
 * @param {import('../ground.js').Area} area
 */
function suggestion({ properties }, list, { range, materials }, area) {
  const height = rounded(Math.min(area.width / 60, (range[1] - range[0]) / 8), 1);
  const isPlaced = 'radius' in properties;
  const wanted = {
    name: list === 'materials' ? `material ${materials.length + 1}` : undefined,
    frequency: 'fractal' in properties ? rounded(8 / area.width, 1) : undefined,
    amplitude: list === 'layers' && 'fractal' in properties ? height : undefined,
    value: list === 'layers' ? height : undefined,
    radius: isPlaced ? rounded(area.width / 6, 2) : undefined,
    center: isPlaced ? [area.x, area.z].map(Math.round) : undefined,
  };
  return Object.fromEntries(
    Object.entries(wanted).filter(([key, value]) => key in properties && value !== undefined),
  );
}

/**
 * @param {import('../session.js').Session} session
 * @param {Schema} schema
 * @param {() => import('../ground.js').Area} visibleArea
 */
export function mountEditor(session, schema, visibleArea) {
  /** @param {string} [focus] by default, whatever has the focus now */
  const rebuild = (focus = document.activeElement?.getAttribute('data-focus') ?? '') => {
    const { scrollTop } = byId('pages');
    for (const key of ['layers', 'materials']) {
      const list = schema.properties[key];
      const note = el('p', { className: 'note' }, list.description);
      byId(key).replaceChildren(note, ...form.list(list, [key]));
    }
    const elsewhere = ['$schema', 'version', 'seed', 'layers', 'materials'];
    byId('settings').replaceChildren(...form.members(schema, [], elsewhere));
    byId('pages').scrollTop = scrollTop;
    showFaults(session.faults);
    // A button that has become disabled passes the focus to its card.
    for (const key of [focus, focus.split('#')[0]]) {
      const target = document.querySelector(`[data-focus="${CSS.escape(key)}"]:not(:disabled)`);
      if (target instanceof HTMLElement) return target.focus();
    }
  };
  const form = new Form(session, rebuild, (shape, list) =>
    suggestion(shape, list, session.world, visibleArea()),
  );
  session.on('draft', () => rebuild());
  session.on('state', () => showFaults(session.faults));
  rebuild();
}
