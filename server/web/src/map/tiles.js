// How the map gets its tiles. MapLibre never asks twice for a tile that failed, so they all come
// through protocols of our own, which keep trying for as long as it wants them.
import { addProtocol } from 'maplibre-gl';
import { requestBlob } from '../api.js';
import { channelsOf, lookOf, painter, waterKinds } from './field_looks.js';

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function pixelsOf(url, signal) {
  const image = await createImageBitmap(await requestBlob(url, { signal }));
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The browser has no canvas to colour tiles in.');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

addProtocol('served', async ({ url }, { signal }) => {
  const tile = await requestBlob(url.slice('served://'.length), { signal });
  return { data: await tile.arrayBuffer() };
});

/**
 * Turns a tile of hillshade into a picture of colours in that light.
 * @param {ImageData} shade
 * @param {(pixel: number) => number[]} colorAt
 */
async function tinted(shade, colorAt) {
  const { data } = shade;
  for (let at = 0; at < data.length; at += 4) {
    const color = colorAt(at / 4);
    const light = 0.68 + (0.45 * data[at]) / 255;
    for (let part = 0; part < 3; ++part) data[at + part] = color[part] * light;
  }
  return { data: await createImageBitmap(shade) };
}

const coastColor = [50, 55, 65];

/**
 * Whether the sea begins or ends between a pixel and the next one to the east or the south.
 * @param {ImageData} water a tile of that field
 * @param {number} pixel
 */
function isCoast({ data, width }, pixel) {
  const isSea = (/** @type {number} */ at) => waterKinds[data[4 * at]] === 'sea';
  const east = (pixel + 1) % width === 0 ? pixel : pixel + 1;
  const south = pixel + width < width * width ? pixel + width : pixel;
  return isSea(pixel) !== isSea(east) || isSea(pixel) !== isSea(south);
}

/** @param {string} url as PROTOCOL://SETTINGS/TILE, where commas part the settings */
function unpacked(url) {
  const [, settings, tile] = /^\w+:\/\/([^/]*)\/(.*)$/.exec(url) ?? [];
  return { settings: settings.split(',').map(decodeURIComponent), tile };
}

/**
 * @param {string} protocol
 * @param {(string | number)[]} settings
 * @param {string} tiles
 */
function packed(protocol, settings, tiles) {
  return `${protocol}://${settings.map(encodeURIComponent)}/${tiles}`;
}

addProtocol('materials', async ({ url }, { signal }) => {
  const { settings, tile } = unpacked(url);
  const colors = settings.map(channelsOf);
  const [indices, shade] = await Promise.all(
    ['material', 'hillshade'].map((encoding) => pixelsOf(`${tile}&encoding=${encoding}`, signal)),
  );
  return tinted(shade, (pixel) => colors[indices.data[4 * pixel]]);
});

addProtocol('field', async ({ url }, { signal }) => {
  const { settings, tile } = unpacked(url);
  const [field, ...range] = settings;
  const look = lookOf(field);
  const floats = `${tile.replace('.png?', '.f32?')}&field=${encodeURIComponent(field)}`;
  const [blob, shade, water] = await Promise.all([
    requestBlob(floats, { signal }),
    pixelsOf(`${tile}&encoding=hillshade&flat_sea=${!look.showsBed}`, signal),
    look.needsCoast ? pixelsOf(`${tile}&encoding=gray8&field=water`, signal) : undefined,
  ]);
  const values = new Float32Array(await blob.arrayBuffer());
  const paint = painter(look, range.map(Number));
  return tinted(shade, (pixel) =>
    water && isCoast(water, pixel) ? coastColor : paint(values[pixel]),
  );
});

/**
 * The server's tiles as they are.
 * @param {string} tiles a tile URL
 */
export function servedTiles(tiles) {
  return `served://${tiles}`;
}

/**
 * Tiles of the materials' colours, made from the server's tiles of indices and of hillshade.
 * @param {import('../api.js').World} world
 * @param {string} tiles a tile URL that has a query, and no encoding
 */
export function materialTiles(world, tiles) {
  const colors = world.materials.map(({ color }) => color);
  return packed('materials', colors, tiles);
}

/**
 * Tiles of a field in its colours, made from the server's tiles of its values and of hillshade.
 * @param {string} field
 * @param {number[]} range
 * @param {string} tiles a PNG tile URL that has a query, and no encoding
 */
export function fieldTiles(field, range, tiles) {
  return packed('field', [field, ...range], tiles);
}
