// The bar of views over the map: a button for each, and a menu of the world's fields.
import { byId, el, segments } from '../dom.js';
import { nameOf } from './views.js';

/** @typedef {import('./views.js').View} View */

/**
 * @param {View[]} views
 * @param {View} chosen
 * @param {(name: string) => void} choose
 */
export function showViewChooser(views, chosen, choose) {
  const bar = byId('modes');
  const names = JSON.stringify(views.map(nameOf));
  // Controls that are made again lose the focus.
  if (names !== bar.dataset.names) {
    bar.dataset.names = names;
    const labels = views.filter(({ field }) => !field).map(({ label }) => label);
    const options = views.flatMap(({ field }) => (field ? el('option', {}, field) : []));
    const prompt = el('option', { value: '', disabled: true, hidden: true }, 'Field');
    const menu = el('select', { 'aria-label': 'Field' }, prompt, ...options);
    menu.onchange = () => choose(menu.value);
    bar.replaceChildren(...segments('show', labels, '', choose), menu);
  }
  for (const radio of bar.querySelectorAll('input')) radio.checked = radio.value === nameOf(chosen);
  const menu = /** @type {HTMLSelectElement} */ (bar.lastElementChild);
  menu.value = chosen.field ?? '';
  menu.classList.toggle('chosen', chosen.field !== undefined);
}
