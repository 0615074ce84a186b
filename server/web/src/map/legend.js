// The keys to the map's colours.
import { el } from '../dom.js';

/** @param {number[]} range the heights of black and of white */
export function greysKey(range) {
  const [low, high] = range.map((height) => `${height.toLocaleString('en')} m`);
  return [el('span', {}, low, el('i', { className: 'greys' }), high)];
}

/** @param {import('../api.js').World} world */
export function materialsKey({ materials }) {
  return materials.map(({ name, color }) => {
    const swatch = el('i', { className: 'swatch' });
    swatch.style.background = color;
    return el('span', {}, swatch, name);
  });
}
