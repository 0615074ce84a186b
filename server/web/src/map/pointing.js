// Which place lies under a point of the screen, if any does.

/** Ground is drawn within this many pixels of the point that found it. */
const tolerance = 6;

/**
 * MapLibre gives a place for every point, even one in the sky or beside the globe. Such a place is
 * known by being drawn somewhere else.
 * @param {import('maplibre-gl').Map} map
 * @param {import('maplibre-gl').Point} point
 */
export function placeUnder(map, point) {
  const place = map.unproject(point);
  return map.project(place).dist(point) <= tolerance ? place : undefined;
}
