// The ways to show a world. A link names one by its label in lower case, or by its field.
import { requestJson, siteUrl, worldUrl } from '../api.js';
import { areaUrl, rounded } from '../ground.js';
import { lookOf } from './field_looks.js';
import { fieldKey, materialsKey, rampKey } from './legend.js';
import { fieldTiles, materialTiles, servedTiles } from './tiles.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../ground.js').Area} Area */

/**
 * @typedef {object} Drape what the map lays over the terrain
 * @property {Record<string, import('./map_style.js').TileSource>} sources
 * @property {import('maplibre-gl').LayerSpecification[]} layers
 * @property {boolean} [hasFlatSea]
 * @property {Node[]} [key]
 */

/**
 * @typedef {object} View
 * @property {string} label
 * @property {string} [field] if it is the view of one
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
 * @param {string} tiles
 * @returns {Drape}
 */
function picture(tiles) {
  const paint = { 'raster-fade-duration': 0 };
  return {
    sources: { picture: { type: 'raster', tiles: [tiles], tileSize: 256, maxzoom: 24 } },
    layers: [{ id: 'picture', type: 'raster', source: 'picture', paint }],
  };
}

/**
 * Round values just outside those of the area, so that its colours use the whole scale.
 * @param {World} world
 * @param {Area} area
 * @param {string} field
 * @param {AbortSignal} giveUp
 */
async function fittedRange(world, area, field, giveUp) {
  const { range, classes, decades } = lookOf(field);
  if (range || classes) return range ?? [0, 1];
  const { min, max } = await requestJson(areaUrl(world, area, 64, 'json', { field }), { giveUp });
  if (decades) {
    const top = Math.ceil(Math.log10(Math.max(max, 1)));
    return [top - decades, top].map((power) => rounded(10 ** power, 1));
  }
  if (max <= min) return [Math.floor(min), Math.floor(min) + 1];
  const grain = 10 ** Math.floor(Math.log10((max - min) / 2));
  return [Math.floor(min / grain), Math.ceil(max / grain)].map((end) => rounded(end * grain, 10));
}

/**
 * The server's own style. Its tiles are asked for under the page's address like all else.
 * @type {NonNullable<View['drape']>}
 */
async function atlas(world, _area, giveUp) {
  const { sources, layers, terrain } = await requestJson(worldUrl(world, '/style.json'), {
    giveUp,
  });
  delete sources[terrain.source];
  for (const source of Object.values(sources)) {
    const [path] = /worlds\/[^/]+\/\w+\/\{z\}.*/.exec(source.tiles[0]) ?? [''];
    source.tiles = [servedTiles(siteUrl(path))];
  }
  return { sources, layers, hasFlatSea: true };
}

/**
 * @param {World['fields'][0]} field
 * @returns {View}
 */
function fieldView({ name: field, description }) {
  const look = lookOf(field);
  return {
    label: field,
    field,
    async drape(world, area, giveUp) {
      const range = await fittedRange(world, area, field, giveUp);
      const tiles = fieldTiles(field, range, pictureUrl(world));
      const key = fieldKey(look, range, description);
      return { ...picture(tiles), hasFlatSea: !look.showsBed, key };
    },
  };
}

/** @type {View[]} */
const views = [
  {
    label: 'Relief',
    drape: async (world) => ({
      ...picture(servedTiles(pictureUrl(world, { encoding: 'relief' }))),
      hasFlatSea: true,
    }),
  },
  { label: 'Atlas', drape: atlas },
  {
    label: 'Hillshade',
    drape: async (world) => picture(servedTiles(pictureUrl(world, { encoding: 'hillshade' }))),
  },
  {
    label: 'Heightmap',
    async drape(world, area, giveUp) {
      const range = await fittedRange(world, area, 'height', giveUp);
      const tiles = servedTiles(pictureUrl(world, { encoding: 'gray8', range }));
      return { ...picture(tiles), key: rampKey({ unit: ' m', colors: ['#000', '#fff'] }, range) };
    },
  },
  {
    label: 'Materials',
    drape: async (world) => ({
      ...picture(materialTiles(world, pictureUrl(world))),
      key: materialsKey(world),
    }),
  },
  { label: 'Blocks', suits: ({ links }) => 'voxels' in links },
  // Bricks are a metre across, so they suit a world that is meant to be seen from very near.
  { label: 'Bricks', suits: ({ links, view }) => !links.voxels && view.zoom >= 20 },
];

/** @param {World} world */
export function viewsOf(world) {
  // The field `material` is what Materials shows.
  const fields = world.fields.filter(({ name }) => name !== 'material');
  return [...views.filter(({ suits }) => suits?.(world) ?? true), ...fields.map(fieldView)];
}

/** @param {View} view */
export function nameOf({ label, field }) {
  return field ?? label.toLowerCase();
}
