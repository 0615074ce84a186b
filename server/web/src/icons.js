// Line icons on a 20-unit square.
import { el, svg } from './dom.js';

/** @type {Record<string, string>} */
const paths = {
  undo: 'M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H8',
  redo: 'm13 4 4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h4',
  link:
    'm8 12 4-4M9 5.5 10.5 4a3.9 3.9 0 0 1 5.5 5.5L14.5 11' +
    'M11 14.5 9.5 16A3.9 3.9 0 0 1 4 10.5L5.5 9',
  up: 'm5 12 5-5 5 5',
  down: 'm5 8 5 5 5-5',
  dice:
    'M6 3h8q3 0 3 3v8q0 3-3 3H6q-3 0-3-3V6q0-3 3-3' + 'M7 7h.1M13 7h.1M10 10h.1M7 13h.1M13 13h.1',
  eye: 'M2 10q8-11 16 0-8 11-16 0M8 10a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  muted: 'M2 8q8 9 16 0M5 11l-1.5 3M10 12.5V16M15 11l1.5 3',
  remove: 'm5 5 10 10M15 5 5 15',
  sheet: 'M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z',
  switch: 'm5 10.5 3.5 3.5L15 6.5',
  point: 'M10 17.5q-5.5-6-5.5-9.5a5.5 5.5 0 0 1 11 0q0 3.5-5.5 9.5M8.6 8a1.4 1.4 0 1 0 0-.1',
  line: 'M2 15h3v3H2zM15 2h3v3h-3zM4.5 15 7 8l6 4 2.7-7',
  area: 'm3 8 7-5 7 4-2 10-10-1.5z',
  reshape: 'm3 17 1-4.5L13.5 3 17 6.5 7.5 16zM11.5 5 15 8.5',
  frame: 'M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4',
  drop: 'M10 2.5q5.5 6.5 5.5 9.5a5.5 5.5 0 0 1-11 0q0-3 5.5-9.5',
  peak: 'm2 16 6-11 4 7 2-3 4 7z',
  globe: 'M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0h14M10 3q-6 7 0 14 6-7 0-14',
};

/** @param {string} name */
export function icon(name) {
  const path = svg('path', { d: paths[name] });
  return svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, path);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Record<string, any>} properties
 */
export function iconButton(name, label, properties) {
  const common = { className: 'icon', title: label, 'aria-label': label };
  return el('button', { ...common, ...properties }, icon(name));
}

/** Fills in the buttons of index.html. */
export function drawIcons() {
  for (const button of document.querySelectorAll('button[data-icon]')) {
    button.append(icon(button.getAttribute('data-icon') ?? ''));
    button.setAttribute('title', button.getAttribute('aria-label') ?? '');
  }
}
