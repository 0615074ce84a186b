// Picking a place on the map: by a click or a tap, or by Enter for the place at its centre.
import { placeUnder } from './pointing.js';

/**
 * @typedef {object} Pick
 * @property {[number, number]} place its longitude and latitude
 * @property {import('maplibre-gl').Point} point on the screen
 */

/**
 * @param {import('maplibre-gl').Map} map
 * @returns {Pick}
 */
export function centrePick(map) {
  const centre = map.getCenter();
  return { place: centre.toArray(), point: map.project(centre) };
}

/**
 * @param {import('maplibre-gl').Map} map
 * @param {(pick: Pick) => void} take
 */
export function mountPicks(map, take) {
  map.on('click', ({ point, originalEvent }) => {
    const place = placeUnder(map, point);
    if (place && originalEvent.detail < 2) take({ place: place.toArray(), point });
  });
  map.getCanvas().addEventListener('keydown', ({ key, repeat }) => {
    if (key === 'Enter' && !repeat) take(centrePick(map));
  });
}
