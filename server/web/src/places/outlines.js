// Places as lines on the map.
import { featureOf } from '../map/map_style.js';
import { mapLine } from '../surfaces.js';
import { geometryOf } from './naming.js';
import { outlineOf } from './parts.js';

/** How near to an outline a click must be, in pixels. */
const reach = 9;

const id = 'places';
const color = ['case', ['get', 'isChosen'], '#ffd75e', '#ffffff'];
const layout = { 'line-cap': 'round', 'line-join': 'round' };
const width = ['case', ['get', 'isChosen'], 2.4, 1.3];
const layers = [
  {
    type: 'line',
    layout,
    paint: { 'line-color': '#10161e', 'line-opacity': 0.5, 'line-width': ['+', width, 2] },
  },
  { type: 'line', layout, paint: { 'line-color': color, 'line-width': width } },
  {
    type: 'circle',
    filter: ['==', ['geometry-type'], 'Point'],
    paint: { 'circle-radius': 4, 'circle-color': color, 'circle-stroke-width': 1.5 },
  },
];

/**
 * @param {import('../map/terrain_map.js').TerrainMap} terrain
 * @param {import('../surfaces.js').Surface} surface
 * @param {{name?: string, parts: import('./naming.js').Shape[], isChosen: boolean}[]} places
 */
export function showOutlines(terrain, surface, places) {
  const features = places.flatMap(({ parts, ...properties }) =>
    parts.flatMap((part) => {
      const vertices = mapLine(surface, outlineOf(part));
      if (vertices.length === 0) return [];
      const geometry = geometryOf({ kind: vertices.length > 1 ? 'line' : 'point', vertices });
      return featureOf(/** @type {import('geojson').Geometry} */ (geometry), properties);
    }),
  );
  terrain.overlay(id, layers, features);
}

/**
 * @param {import('maplibre-gl').Map} map
 * @param {import('maplibre-gl').Point} point
 * @returns {string | undefined} the name of a place whose outline is there
 */
export function outlineAt(map, { x, y }) {
  /** @type {[[number, number], [number, number]]} */
  const box = [
    [x - reach, y - reach],
    [x + reach, y + reach],
  ];
  return map.queryRenderedFeatures(box).find(({ source }) => source === id)?.properties.name;
}
