// The text with which a world from the server starts its draft.
import { fetchCatalogue, isInline, Refusal, requestBlob, siteUrl } from './api.js';
import { originOfFile } from './draft/decoding.js';
import { digestsIn, withFilesRenamed } from './draft/file_names.js';
import { JsonText } from './draft/json_text.js';
import { withSeed } from './draft/seed.js';
import { worldText } from './draft/world_text.js';

/** @typedef {import('./api.js').Options} Options */
/** @typedef {import('./api.js').World} World */
/** @typedef {import('./draft/draft.js').Origin} Origin */

/**
 * A served world's own file, unless the server withholds it or the forms could not edit it.
 * @param {World} world
 * @param {Options} [options]
 * @returns {Promise<Origin | undefined>}
 */
async function writtenFile({ id, seed }, options) {
  try {
    const blob = await requestBlob(siteUrl(`worlds/${encodeURIComponent(id)}/source`), options);
    const { text, file } = await originOfFile(blob, `${id}.json`);
    return new JsonText(text).brokenLine ? undefined : { text: withSeed(text, seed) ?? text, file };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/**
 * @param {World} world
 * @param {Options} [options]
 */
async function textOfDefinition({ definition, seed, files }, options) {
  const text = worldText(definition, seed);
  if (!files) return text;
  const digests = [...digestsIn(await fetchCatalogue(options))];
  const paths = new Map(digests.map(([path, digest]) => [digest, path]));
  return withFilesRenamed(new JsonText(text), paths);
}

/**
 * @param {World} world
 * @param {Options} [options]
 * @returns {Promise<Origin>}
 */
export async function fetchOrigin(world, options) {
  const written = isInline(world) ? undefined : await writtenFile(world, options);
  return { ...(written ?? { text: await textOfDefinition(world, options) }), world };
}
