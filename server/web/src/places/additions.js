// Putting layers, materials and masks where they belong in a world. Each function takes the world's
// text, and returns the changed one.
import { insertItem } from '../draft/json_edits.js';
import { JsonText } from '../draft/json_text.js';
import { flagOf } from '../editor/spellings.js';
import { isSameName, unusedName } from './naming.js';

/** What the server paints a world with when it has no materials. */
const bareGround = { name: 'ground', color: '#8c9a6b' };

/**
 * @param {string} text
 * @param {import('../draft/json_text.js').Path} path
 * @returns {any[]}
 */
function itemsAt(text, path) {
  const items = new JsonText(text).value(path);
  return Array.isArray(items) ? items : [];
}

/**
 * The indices of the layers of some types that are not muted.
 * @param {string} text
 * @param {string[]} types
 */
function layersOfType(text, ...types) {
  return itemsAt(text, ['layers']).flatMap((layer, i) =>
    types.some((type) => isSameName(type, layer?.type)) && !flagOf(layer.mute) ? [i] : [],
  );
}

/**
 * A layer that shapes the land goes below the rivers, which then run round it, and below what is
 * built on the land.
 * @param {string} text
 * @param {object} layer
 */
export function withLandform(text, layer) {
  const [index = Infinity] = layersOfType(text, 'drainage', 'flatten', 'road');
  return insertItem(text, ['layers'], index, layer);
}

/**
 * A layer that is built on the land goes on top, so that no valley is cut through it.
 * @param {string} text
 * @param {object} layer
 */
export function withEarthwork(text, layer) {
  return insertItem(text, ['layers'], Infinity, layer);
}

/**
 * The river joins the topmost drainage layer, whose water is the world's.
 * @param {string} text
 * @param {string} place
 * @param {object} drainage the keys of that layer, if the world has none yet
 */
export function withRiver(text, place, drainage) {
  const index = layersOfType(text, 'drainage').at(-1);
  if (index !== undefined) return insertItem(text, ['layers', index, 'rivers'], Infinity, place);
  return withLandform(text, { type: 'drainage', rivers: [place], ...drainage });
}

/**
 * Paints a place over all other materials.
 * @param {string} text
 * @param {string} place
 * @param {string} color
 * @param {{max?: number, falloff: number}} reach
 */
export function withPaint(text, place, color, reach) {
  const names = itemsAt(text, ['materials']).map((material) => material?.name);
  const based = names.length > 0 ? text : insertItem(text, ['materials'], 0, bareGround);
  const name = unusedName(place, [...names, bareGround.name]);
  const mask = [{ type: 'place', place, ...reach }];
  return insertItem(based, ['materials'], Infinity, { name, color, mask });
}

/**
 * Keeps objects off a painted place. Those that stand only on certain materials need no mask.
 * @param {string} text
 * @param {string} place
 * @param {number} min metres from it
 */
export function withNoObjects(text, place, min) {
  return itemsAt(text, ['objects']).reduce((changed, _, i) => {
    const path = ['objects', i, 'mask'];
    const [first] = itemsAt(changed, path);
    const followsPaint = isSameName(first?.type, 'material') && !flagOf(first.invert);
    return followsPaint
      ? changed
      : insertItem(changed, path, Infinity, { type: 'place', place, min });
  }, text);
}
