// The rasters and GeoJSON files that a world names. A draft names them by path, as a world file
// must, while the server takes only their digests from the editor.
import { setValue } from './json_edits.js';

/** @typedef {import('./json_text.js').JsonText} JsonText */

/** @param {JsonText} json */
export function fileKeys(json) {
  return json.find('file').filter((path) => typeof json.value(path) === 'string');
}

/**
 * Every line keeps its number, so a fault in the result is in the same place in the draft.
 * @param {JsonText} json
 * @param {Map<string, string>} names the new name for each old one; others stay
 */
export function withFilesRenamed(json, names) {
  return fileKeys(json).reduce((text, path) => {
    const name = json.value(path);
    return setValue(text, path, names.get(name) ?? name);
  }, json.text);
}

/**
 * The digest of each file that a served world uses, by its path.
 * @param {import('../api.js').Catalogue} catalogue
 */
export function digestsIn({ worlds }) {
  return new Map(worlds.flatMap(({ digests = {} }) => Object.entries(digests)));
}

/** @param {string} path */
export function isGeoJson(path) {
  return /json$/i.test(path);
}
