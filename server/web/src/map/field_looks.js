// The colours in which each field is drawn. The map's tiles and its key both come from here.

/**
 * @typedef {object} Look
 * @property {string} unit with any space that goes before it
 * @property {string[]} colors evenly spaced from the low end to the high one
 * @property {string[]} [classes] names for whole values, each of which has one of the colours
 * @property {[number, number]} [range] by default, it is fitted to the view
 * @property {number} [decades] for a logarithmic scale, the powers of ten that it spans
 * @property {string} [none] the colour of 0, where that means that there is nothing to measure
 * @property {boolean} [needsCoast] it runs on over the sea, so the coast is drawn on it
 * @property {boolean} [showsBed] it describes the ground under water, and not the water's surface
 */

export const waterKinds = ['dry', 'sea', 'lake', 'river'];

const dry = '#d9d4c5';
const heat = ['#fdf3c4', '#f6b45a', '#dd5a3c', '#8f2160', '#2f1150'];
const rising = ['#3b2a70', '#33689a', '#27a08c', '#86cf5b', '#f7ea55'];

/** @type {Record<string, Look>} */
const looks = {
  height: { unit: ' m', colors: rising, showsBed: true },
  surface: { unit: ' m', colors: rising },
  depth: { unit: ' m', colors: ['#8fe0e4', '#3a8fce', '#16256b'], decades: 3, none: dry },
  water: { unit: '', colors: [dry, '#24579e', '#25b5b0', '#2f8cff'], classes: waterKinds },
  flow: { unit: ' m³/s', colors: ['#62c9dd', '#2360d8', '#4a0d78'], decades: 3, none: dry },
  above_water: { unit: ' m', colors: ['#1f7f7a', '#a5d6a7', '#f4ecc0', '#cf9a52', '#6e3f1a'] },
  hillside: { unit: '°', colors: heat },
  slope: { unit: '°', colors: heat, showsBed: true },
  rain: {
    needsCoast: true,
    unit: ' mm',
    colors: ['#e9cf94', '#c5e0a5', '#52b5b0', '#2470b3', '#1c2a78'],
  },
  temperature: {
    needsCoast: true,
    unit: ' °C',
    colors: ['#33479f', '#7fb6d9', '#f6f3cf', '#f5a05a', '#b3202c'],
  },
};

/**
 * @param {string} field
 * @returns {Look}
 */
export function lookOf(field) {
  if (field.startsWith('weight.')) return { unit: '', colors: heat, range: [0, 1], showsBed: true };
  return looks[field] ?? { unit: '', colors: rising };
}

/** @param {string} color as #rrggbb */
export function channelsOf(color) {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}

/**
 * @param {Look} look
 * @param {number[]} range
 * @returns {(value: number) => number[]} red, green and blue
 */
export function painter({ colors, classes, decades, none }, range) {
  const stops = colors.map(channelsOf);
  if (classes) return (value) => stops[value] ?? stops[0];
  const shades = Array.from({ length: 256 }, (_, shade) => {
    const at = (shade / 255) * (stops.length - 1);
    const [from, to] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
    return from.map((channel, i) => channel + (at % 1) * (to[i] - channel));
  });
  const scale = decades ? Math.log : Number;
  const [low, high] = range.map((end) => scale(end));
  const blank = none && channelsOf(none);
  return (value) => {
    if (blank && value <= 0) return blank;
    const share = (scale(value) - low) / (high - low);
    return shades[Math.round(255 * Math.min(Math.max(share, 0), 1))];
  };
}
