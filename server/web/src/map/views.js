// The ways to show a world. A link names one by its label in lower case.
import { requestJson, worldUrl } from '../api.js';
import { areaUrl, rounded } from '../ground.js';
import { greysKey, materialsKey } from './legend.js';
import { materialTiles, servedTiles } from './tiles.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../ground.js').Area} Area */

/**
 * @typedef {object} Drape what the map lays over the terrain
 * @property {string} tiles
 * @property {boolean} [hasFlatSea]
 * @property {Node[]} [key]
 */

/**
 * @typedef {object} View
 * @property {string} label
 * @property {(world: World) => boolean} [suits] by default, it suits every world
 * @property {(world: World, area: Area, giveUp: AbortSignal) => Promise<Drape>} [drape] a view
 *   with none is a close-up, which takes the map's place
 */

/**
 * @param {World} world
 * @param {import('../api.js').Query} [query]
 */
function pictureUrl(world, query) {
  const size = devicePixelRatio > 1.5 ? 512 : 256;
  return worldUrl(world, '/tiles/{z}/{x}/{y}.png', { size, ...query });
}

/**
 * Round heights just outside those of the area, so that its greys use the whole scale.
 * @param {World} world
 * @param {Area} area
 * @param {AbortSignal} giveUp
 */
async function fittedRange(world, area, giveUp) {
  const { min, max } = await requestJson(areaUrl(world, area, 64, 'json'), { giveUp });
  if (max <= min) return world.range;
  const grain = 10 ** Math.floor(Math.log10((max - min) / 2));
  return [Math.floor(min / grain), Math.ceil(max / grain)].map((end) => rounded(end * grain, 10));
}

/** @type {View[]} */
const views = [
  {
    label: 'Relief',
    drape: async (world) => ({
      tiles: servedTiles(pictureUrl(world, { encoding: 'relief' })),
      hasFlatSea: true,
    }),
  },
  {
    label: 'Hillshade',
    drape: async (world) => ({ tiles: servedTiles(pictureUrl(world, { encoding: 'hillshade' })) }),
  },
  {
    label: 'Heightmap',
    async drape(world, area, giveUp) {
      const range = await fittedRange(world, area, giveUp);
      const tiles = servedTiles(pictureUrl(world, { encoding: 'gray8', range }));
      return { tiles, key: greysKey(range) };
    },
  },
  {
    label: 'Materials',
    drape: async (world) => ({
      tiles: materialTiles(world, pictureUrl(world)),
      key: materialsKey(world),
    }),
  },
  { label: 'Blocks', suits: ({ links }) => 'voxels' in links },
  // Bricks are a metre across, so they suit a world that is meant to be seen from very near.
  { label: 'Bricks', suits: ({ links, view }) => !links.voxels && view.zoom >= 20 },
];

/** @param {World} world */
export function viewsOf(world) {
  return views.filter(({ suits }) => suits?.(world) ?? true);
}

/** @param {View} view */
export function nameOf({ label }) {
  return label.toLowerCase();
}
