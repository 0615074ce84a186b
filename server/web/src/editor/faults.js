// The server's reasons for refusing the draft: beside their fields, and in the panel's foot.
import { byId, el } from '../dom.js';
import { pathOf, pointerOf } from '../draft/json_text.js';
import { markRow } from './fields.js';
import { nameOf } from './lists.js';
import { labelOf } from './schema.js';

/** @typedef {import('../api.js').Fault} Fault */
/** @typedef {import('../session.js').Session} Session */

/** @param {string} pointer */
export function rowAt(pointer) {
  return byId('pages').querySelector(`[data-pointer="${CSS.escape(pointer)}"]`);
}

/**
 * The row that a fault names, or the nearest one around it that is in sight.
 * @param {string} pointer
 */
function nearestRow(pointer) {
  for (const path = pathOf(pointer); path.length > 0; path.pop()) {
    const row = rowAt(pointerOf(path));
    if (row && !row.parentElement?.closest('details:not([open])')) return row;
  }
  return undefined;
}

/**
 * Where a fault is, in the words of the forms: "Layers › Erosion › Strength".
 * @param {Fault} fault
 * @param {import('../draft/json_text.js').JsonText} json
 */
function placeOf({ pointer, line }, json) {
  if (!pointer.startsWith('/')) return line ? `Line ${line}` : labelOf(pointer);
  const names = pathOf(pointer).map((step, i, path) =>
    typeof step === 'number' ? nameOf(json.value(path.slice(0, i + 1)), step) : labelOf(step),
  );
  return names.join(' › ');
}

/** @param {Fault[]} faults */
export function markRows(faults) {
  for (const old of document.querySelectorAll('.form [data-pointer]:has(> .fault)')) {
    markRow(old, []);
  }
  const rows = faults.map(({ pointer }) => nearestRow(pointer));
  for (const row of new Set(rows)) {
    const reasons = faults.filter((_, i) => rows[i] === row).map(({ detail }) => detail);
    if (row) markRow(row, reasons);
  }
}

/**
 * @param {Session} session
 * @param {(fault: Fault) => void} reveal
 */
export function showFaults({ faults, judged }, reveal) {
  markRows(faults);
  const banner = byId('faults');
  const places = faults.map((fault) => placeOf(fault, judged));
  // A screen reader announces the banner again whenever it is rebuilt.
  const summary = JSON.stringify([places, faults]);
  if (summary === banner.dataset.summary) return;
  banner.dataset.summary = summary;
  const lines = faults.map((fault, i) => {
    const link = places[i] && el('button', { onclick: () => reveal(fault) }, places[i]);
    return el('p', {}, link, link && ': ', fault.detail);
  });
  banner.replaceChildren(...lines, el('small', {}, 'The map shows the last good terrain.'));
  banner.hidden = faults.length === 0;
  document.activeElement?.closest('.field:has(> .fault)')?.scrollIntoView({ block: 'nearest' });
}
