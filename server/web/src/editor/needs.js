// What a new item needs from the rest of the world: a place, a file, or objects to give a shape to.
// Whatever is missing is added in the same step, so that the item starts out valid.
import { fileKeys } from '../draft/file_names.js';
import { insertItem, setSource, setValue } from '../draft/json_edits.js';
import { JsonText } from '../draft/json_text.js';
import { lonLatOf, rounded } from '../ground.js';
import { geometryOf, isSameName, mentionsOf, withPlace } from '../places/naming.js';
import { partsOfPlace } from '../places/parts.js';

/** @typedef {import('../draft/json_text.js').Path} Path */
/** @typedef {import('../places/pen.js').Pen} Pen */
/** @typedef {{pen: Pen, rasters: string[], range: number[]}} Context */

/** A first place is no wider than this, even in a view of the whole globe. */
const widestStarter = 100_000;
/** The keys of a raster that say how its file is read, and where it lies. */
const fileSettings = ['encoding', 'size', 'big_endian', 'flip', 'bounds', 'range'];

/**
 * The corners of a box in the middle of the view, from the north-west one clockwise.
 * @param {Pen} pen
 * @param {number} width as a share of the view's
 * @param {number} depth likewise
 */
function boxInView(pen, width, depth) {
  const area = pen.visibleArea();
  const half = Math.min(area.width, widestStarter) / 2;
  return [-1, 1, 1, -1].map((east, i) => {
    const south = i < 2 ? -1 : 1;
    return pen.positionOf(lonLatOf(area.x + east * width * half, area.z + south * depth * half));
  });
}

/**
 * A mask takes the newest place. A layer takes the newest of its kind that nothing uses yet.
 * @param {JsonText} json
 * @param {Path} path of the name
 * @param {string} type of what names it
 * @param {Pen} pen
 */
function withPlaceNamed(json, path, type, pen) {
  const names = json.keys(['places']);
  if (names.some((name) => isSameName(name, json.value(path)))) return json.text;
  const kind = type === 'road' || type === 'river' ? 'line' : 'area';
  const suits = (/** @type {string} */ name) =>
    partsOfPlace(json, name)[0]?.kind === kind && mentionsOf(json, name).length === 0;
  const found = (type === 'place' ? names : names.filter(suits)).at(-1);
  if (found !== undefined) return setValue(json.text, path, found);
  const [west, , east] = boxInView(pen, 0.3, 0.1);
  const vertices = kind === 'line' ? [west, east] : boxInView(pen, 0.1, 0.1);
  const stem = kind === 'line' ? type : kind;
  const { text, name } = withPlace(json.text, stem, geometryOf({ kind, vertices }));
  return setValue(text, path, name);
}

/**
 * A raster reads a file as the world does already. Any other is laid over the view, unless it
 * places itself.
 * @param {JsonText} json
 * @param {Path} path of the raster
 * @param {Context} context
 */
function withFileNamed(json, path, { pen, rasters, range }) {
  if (rasters.length === 0 || rasters.includes(json.value([...path, 'file']))) return json.text;
  const twin = fileKeys(json).find((key) => rasters.includes(json.value(key)));
  const file = twin ? json.value(twin) : rasters[0];
  let text = setValue(json.text, [...path, 'file'], file);
  for (const key of twin ? fileSettings : []) {
    const source = json.source([...(twin ?? []).slice(0, -1), key]);
    if (source !== undefined) text = setSource(text, [...path, key], source);
  }
  const placesItself = /\.(tiff?|hgt)$/i.test(file);
  const encoding = new JsonText(text).value([...path, 'encoding']);
  const isEncoded = !isSameName(encoding ?? 'gray', 'gray');
  const holdsHeights = placesItself || /\.f32$/i.test(file) || isEncoded;
  const [northWest, , southEast] = boxInView(pen, 0.5, 0.5);
  const wanted = {
    bounds: !placesItself && [...northWest, ...southEast],
    range: !holdsHeights && path.at(-2) === 'layers' && [0, rounded(range[1] / 4, 1)],
  };
  for (const [key, value] of Object.entries(wanted)) {
    if (value && !new JsonText(text).node([...path, key]))
      text = setValue(text, [...path, key], value);
  }
  return text;
}

/**
 * @param {JsonText} json
 * @param {string} kind
 */
function withObjectsOfKind(json, kind) {
  const rules = [json.value(['objects']) ?? []].flat();
  if (rules.some((rule) => rule?.kind === kind)) return json.text;
  return insertItem(json.text, ['objects'], Infinity, { kind });
}

/**
 * @param {string} text
 * @param {Path} path of an item that was just added, or given another type
 * @param {Context} context
 */
export function withNeedsMet(text, path, context) {
  const json = new JsonText(text);
  const { type, kind } = json.value(path) ?? {};
  if (path.at(-2) === 'rivers') return withPlaceNamed(json, path, 'river', context.pen);
  if (path.at(-2) === 'shapes') return withObjectsOfKind(json, kind);
  if (type === 'raster') return withFileNamed(json, path, context);
  if (!['place', 'flatten', 'road'].includes(type)) return text;
  return withPlaceNamed(json, [...path, 'place'], type, context.pen);
}
