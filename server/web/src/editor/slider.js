// The scale of a number's slider, whose positions run from 0 to 1.
import { rounded } from '../ground.js';

/**
 * The schema's usual span, or its limits where those are near, with room for a value beyond them.
 * @param {import('./schema.js').Schema} schema
 * @param {number} value
 * @returns {[number, number]}
 */
function spanOf(schema, value) {
  const { minimum, maximum } = schema;
  let [low, high] = schema['x-usual'] ?? [minimum, maximum];
  if (!schema['x-usual'] && !schema['x-logarithmic'] && high - low > 1000) {
    const reach = rounded(Math.max(3 * Math.abs(value), schema['x-unit'] ? 1000 : 100), 1);
    [low, high] = [Math.max(minimum, -reach), Math.min(maximum, reach)];
  }
  return [Math.min(low, value), value > high ? Math.min(2 * Math.abs(value), maximum) : high];
}

/**
 * @param {import('./schema.js').Schema} schema
 * @param {number} value
 * @returns {{steps: number, position: (value: number) => number, value: (at: number) => number}}
 */
export function sliderScale(schema, value) {
  const [low, high] = spanOf(schema, value);
  const isWhole = schema.type === 'integer';
  /** @param {number} number */
  const allowed = (number) =>
    Math.min(Math.max(isWhole ? Math.round(number) : number, schema.minimum), schema.maximum);
  if (schema['x-logarithmic'] && high > 0) {
    const least = low > 0 ? low : high / 1e6;
    const octaves = Math.log2(high / least);
    return {
      steps: 400,
      position: (number) => Math.log2(Math.max(number, least) / least) / octaves,
      value: (at) => allowed(at === 0 ? low : rounded(least * 2 ** (at * octaves), 3)),
    };
  }
  const steps = isWhole ? Math.min(high - low, 200) : 200;
  const grain = 10 ** Math.floor(Math.log10((high - low) / steps));
  return {
    steps,
    position: (number) => (number - low) / (high - low),
    value: (at) => allowed(rounded(Math.round((low + at * (high - low)) / grain) * grain, 10)),
  };
}
