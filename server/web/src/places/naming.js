// Places by name: adding one, and following its name to the layers and masks that use it.
import { remove, renameKey, setSource, setValue } from '../draft/json_edits.js';
import { JsonText } from '../draft/json_text.js';
import { wrapped } from '../draft/world_text.js';
import { flagOf } from '../editor/spellings.js';
import { outlineOf } from './parts.js';

/** @typedef {import('../draft/json_text.js').Path} Path */
/** @typedef {Pick<import('./parts.js').Part, 'kind' | 'vertices'>} Shape */

/** @type {(one: unknown, other: unknown) => boolean} as the server compares them */
export const isSameName = (one, other) => String(one).toLowerCase() === String(other).toLowerCase();

/**
 * A name such as "road 2" that is not taken.
 * @param {string} stem
 * @param {unknown[]} taken
 */
export function unusedName(stem, taken) {
  let name = stem;
  for (let number = 2; taken.some((other) => isSameName(other, name)); ++number) {
    name = `${stem} ${number}`;
  }
  return name;
}

/** @param {Shape} shape */
export function geometryOf({ kind, vertices }) {
  if (kind === 'point') return { type: 'Point', coordinates: vertices[0] ?? [] };
  if (kind === 'line') return { type: 'LineString', coordinates: vertices };
  return { type: 'Polygon', coordinates: [outlineOf({ kind, vertices })] };
}

/**
 * @param {string} text
 * @param {string} stem of its name
 * @param {object} place GeoJSON, or a file
 */
export function withPlace(text, stem, place) {
  const json = new JsonText(text);
  const names = json.keys(['places']);
  const name = unusedName(stem, names);
  const key = `${JSON.stringify(name)}: `;
  const source = wrapped(place, '    ', key.length);
  if (names.length > 0) return { name, text: setSource(text, ['places', name], source) };
  const layers = json.keys([]).findIndex((other) => isSameName(other, 'layers'));
  const section = `{\n    ${key}${source}\n  }`;
  return { name, text: setSource(text, ['places'], section, layers < 0 ? undefined : layers) };
}

/**
 * Where the world names a place.
 * @param {JsonText} json
 * @param {string} name
 * @returns {Path[]}
 */
export function mentionsOf(json, name) {
  const rivers = json.find('rivers').flatMap((path) => {
    const items = json.value(path);
    return Array.isArray(items) ? items.map((_, i) => [...path, i]) : [];
  });
  return [...json.find('place'), ...rivers].filter(
    (path) =>
      path.length > 2 && !isSameName(path[0], 'places') && isSameName(json.value(path), name),
  );
}

/**
 * @param {JsonText} json
 * @param {string} name
 * @param {string} newName
 */
export function withPlaceRenamed(json, name, newName) {
  const mentions = mentionsOf(json, name);
  const text = mentions.reduce((changed, path) => setValue(changed, path, newName), json.text);
  return renameKey(text, ['places', name], newName);
}

/**
 * What must go with a place that is named at a path. A mask that confines its owner to the place
 * takes the owner along, which would otherwise spread over the whole world.
 * @param {JsonText} json
 * @param {Path} mention
 */
function dependent(json, mention) {
  if (typeof mention.at(-1) === 'number') return mention;
  const user = mention.slice(0, -1);
  if (!isSameName(user.at(-2), 'mask')) return user;
  const { min, max, invert, combine = 'multiply' } = json.value(user);
  const keepsAway = (min !== undefined && max === undefined) !== flagOf(invert);
  const isAlone = json.node(user.slice(0, -1))?.children?.length === 1;
  if (keepsAway) return isAlone ? user.slice(0, -1) : user;
  const confines = user.at(-1) === 0 || ['multiply', 'min'].some((way) => isSameName(way, combine));
  return confines ? user.slice(0, -2) : user;
}

/**
 * Removes a place, and all that exists only because of it.
 * @param {JsonText} json
 * @param {string} name
 */
export function withoutPlace(json, name) {
  // Each round takes out at least one mention, unless a repeated key hides it.
  for (let rounds = mentionsOf(json, name).length; rounds > 0; --rounds) {
    const mention = mentionsOf(json, name).at(-1);
    if (mention) json = new JsonText(remove(json.text, dependent(json, mention)));
  }
  return remove(json.text, json.keys(['places']).length > 1 ? ['places', name] : ['places']);
}
