// The points, lines and rings of a place as the text holds them, and edits to their vertices.
import { insertItem, remove, setValue } from '../draft/json_edits.js';

/** @typedef {import('../draft/json_text.js').Path} Path */
/** @typedef {import('../surfaces.js').Position} Position */
/** @typedef {'point' | 'line' | 'area'} Kind */

/**
 * @typedef {object} Part
 * @property {Kind} kind
 * @property {Path} path of its list of positions, or of a point's one position
 * @property {Position[]} vertices without the copy of the first that closes a ring
 * @property {boolean} isClosed whether the text has that copy
 */

/** @type {Record<Kind, number>} */
export const leastVertices = { point: 1, line: 2, area: 3 };

/** @type {Map<string, [Kind, number]>} with the depth of the lists that hold each one's parts */
const geometries = new Map([
  ['point', ['point', 0]],
  ['multipoint', ['point', 1]],
  ['linestring', ['line', 0]],
  ['multilinestring', ['line', 1]],
  ['polygon', ['area', 1]],
  ['multipolygon', ['area', 2]],
]);

/** @param {any} value */
function isPosition(value) {
  return Array.isArray(value) && Number.isFinite(value[0]) && Number.isFinite(value[1]);
}

/**
 * @param {any} value
 * @param {Path} path
 * @param {Kind} kind
 * @param {number} depth
 * @returns {Part[]}
 */
function partsAtDepth(value, path, kind, depth) {
  if (!Array.isArray(value)) return [];
  if (depth > 0)
    return value.flatMap((item, i) => partsAtDepth(item, [...path, i], kind, depth - 1));
  const all = kind === 'point' && value.length > 0 ? [value] : value;
  if (!all.every(isPosition)) return [];
  const isClosed =
    kind === 'area' && all.length > 3 && [0, 1].every((i) => all[0][i] === all.at(-1)[i]);
  return [{ kind, path, vertices: isClosed ? all.slice(0, -1) : all, isClosed }];
}

/**
 * Whatever is not good GeoJSON is left out, for the server to explain.
 * @param {any} value a geometry, a feature or a collection, with its keys in lower case
 * @param {Path} path
 * @returns {Part[]}
 */
export function partsOf(value, path) {
  if (value?.geometry) return partsOf(value.geometry, [...path, 'geometry']);
  for (const key of ['features', 'geometries']) {
    const members = value?.[key];
    if (Array.isArray(members)) return members.flatMap((one, i) => partsOf(one, [...path, key, i]));
  }
  const shape = geometries.get(String(value?.type).toLowerCase());
  return shape ? partsAtDepth(value.coordinates, [...path, 'coordinates'], ...shape) : [];
}

/**
 * @param {import('../draft/json_text.js').JsonText} json
 * @param {string} name
 */
export function partsOfPlace(json, name) {
  return partsOf(json.value(['places', name]), ['places', name]);
}

/**
 * A part's vertices, and the first again if it is a ring.
 * @param {Pick<Part, 'kind' | 'vertices'>} part
 */
export function outlineOf({ kind, vertices }) {
  return kind === 'area' && vertices.length > 2 ? [...vertices, vertices[0]] : vertices;
}

/**
 * Keeps any height that the position has.
 * @param {string} text
 * @param {Path} path
 * @param {Position} position
 */
function withPosition(text, path, position) {
  return [0, 1].reduce((changed, i) => setValue(changed, [...path, i], position[i]), text);
}

/**
 * @param {string} text
 * @param {Part} part
 * @param {number} index
 * @param {Position} position
 */
export function withVertexMoved(text, { kind, path, vertices, isClosed }, index, position) {
  if (kind === 'point') return withPosition(text, path, position);
  const copies = isClosed && index === 0 ? [0, vertices.length] : [index];
  return copies.reduce((changed, i) => withPosition(changed, [...path, i], position), text);
}

/**
 * @param {string} text
 * @param {Part} part
 * @param {number} index above 0 in a closed ring
 * @param {Position} position
 */
export function withVertexAdded(text, { kind, path }, index, position) {
  if (kind === 'point') return withPosition(text, path, position);
  return insertItem(text, path, index, position);
}

/**
 * @param {string} text
 * @param {Part} part
 * @param {number} index
 */
export function withVertexRemoved(text, { kind, path, vertices, isClosed }, index) {
  if (kind === 'point') return setValue(text, path, []);
  const needsNewEnd = isClosed && index === 0;
  const closed = needsNewEnd ? withPosition(text, [...path, vertices.length], vertices[1]) : text;
  return remove(closed, [...path, index]);
}
