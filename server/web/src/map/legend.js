// The keys to the map's colours.
import { el, prose } from '../dom.js';
import { roughly } from '../numbers.js';

/**
 * @param {string} name
 * @param {string} color
 */
function entry(name, color) {
  const swatch = el('i', { className: 'swatch' });
  swatch.style.background = color;
  return el('span', {}, swatch, name);
}

/**
 * A bar of colours, with the values at its ends, or at each power of ten.
 * @param {import('./field_looks.js').Look} look
 * @param {number[]} range
 */
export function rampKey({ colors, unit, decades }, [low, high]) {
  const bar = el('i');
  bar.style.background = `linear-gradient(to right, ${colors})`;
  const values = decades
    ? Array.from({ length: decades + 1 }, (_, i) => low * 10 ** i)
    : [low, (low + high) / 2, high];
  const ticks = values.map((value, i) =>
    el('span', {}, roughly(value, 6) + (i === values.length - 1 ? unit : '')),
  );
  return [el('div', { className: 'ramp' }, bar, ...ticks)];
}

/**
 * @param {import('./field_looks.js').Look} look
 * @param {number[]} range
 * @param {string} description
 */
export function fieldKey(look, range, description) {
  if (look.classes) return look.classes.map((name, i) => entry(name, look.colors[i]));
  const none = look.none ? [entry('none', look.none)] : [];
  return [...none, ...rampKey(look, range), el('small', {}, ...prose(description))];
}

/** @param {import('../api.js').World} world */
export function materialsKey({ materials }) {
  return materials.map(({ name, color }) => entry(name, color));
}
