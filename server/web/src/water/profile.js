// A graph of height against distance along a line.
import { el, svg } from '../dom.js';
import { lengthText, spelt } from '../numbers.js';

const [width, height] = [1000, 100];

/**
 * @param {number[]} distances rising from 0
 * @param {number[]} heights never rising
 */
export function profile(distances, heights) {
  const [length, top, bottom] = [distances[distances.length - 1], heights[0], heights.at(-1) ?? 0];
  const points = distances.map((distance, i) => {
    const fall = (top - heights[i]) / (top - bottom || 1);
    return `${((width * distance) / length).toFixed(1)},${(3 + (height - 6) * fall).toFixed(1)}`;
  });
  const [high, low] = [top, bottom].map((end) => `${spelt(end, top - bottom < 10 ? 1 : 0)} m`);
  const graph = svg(
    'svg',
    {
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': `A profile from ${high} down to ${low} in ${lengthText(length)}`,
    },
    svg('polygon', { points: `0,${height} ${points.join(' ')} ${width},${height}` }),
    svg('polyline', { points: points.join(' ') }),
  );
  return el('div', { className: 'profile' }, el('small', {}, high), graph, el('small', {}, low));
}
