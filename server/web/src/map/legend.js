// The key to the materials' colours, or to the heightmap's greys.
import { byId, el } from '../dom.js';

/**
 * @param {import('../api.js').World} world
 * @param {import('./terrain_map.js').Look} look
 */
export function showLegend(world, { show, range }) {
  const legend = byId('legend');
  legend.hidden = show !== 'materials' && show !== 'heightmap';
  if (show === 'heightmap') {
    const [low, high] = range.map((height) => `${height.toLocaleString('en')} m`);
    legend.replaceChildren(el('span', {}, low, el('i', { className: 'greys' }), high));
    return;
  }
  const keys = world.materials.map(({ name, color }) => {
    const swatch = el('i', { className: 'swatch' });
    swatch.style.background = color;
    return el('span', {}, swatch, name);
  });
  legend.replaceChildren(...keys);
}
