// How the map gets its tiles. MapLibre never asks twice for a tile that failed, so they all come
// through protocols of our own, which keep trying for as long as it wants them.
import { addProtocol } from 'maplibre-gl';
import { requestBlob } from '../api.js';

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function pixelsOf(url, signal) {
  const image = await createImageBitmap(await requestBlob(url, { signal }));
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The browser has no canvas to colour materials in.');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

addProtocol('served', async ({ url }, { signal }) => {
  const tile = await requestBlob(url.slice('served://'.length), { signal });
  return { data: await tile.arrayBuffer() };
});

addProtocol('materials', async ({ url }, { signal }) => {
  const [, palette, tile] = /^materials:\/\/([^/]*)\/(.*)$/.exec(url) ?? [];
  const colors = palette.split('-').map((hex) => parseInt(hex, 16));
  const [picture, shade] = await Promise.all(
    ['material', 'hillshade'].map((encoding) => pixelsOf(`${tile}&encoding=${encoding}`, signal)),
  );
  const { data } = picture;
  for (let at = 0; at < data.length; at += 4) {
    const color = colors[data[at]];
    const light = 0.68 + (0.45 * shade.data[at]) / 255;
    for (let part = 0; part < 3; ++part)
      data[at + part] = ((color >> (16 - 8 * part)) & 255) * light;
  }
  return { data: await createImageBitmap(picture) };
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
  return `materials://${world.materials.map(({ color }) => color.slice(1)).join('-')}/${tiles}`;
}
