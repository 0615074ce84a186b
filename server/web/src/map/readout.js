// The height and coordinates under the pointer, or at the centre for touch and keyboard.
import { requestJson, worldUrl } from '../api.js';
import { byId } from '../dom.js';
import { groundOf } from '../ground.js';
import { Latest } from '../latest.js';

/**
 * @param {number} value
 * @param {number} places
 */
function spelt(value, places) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value
    .toLocaleString('en', digits)
    .replace(/^-(?=[0.]*$)/, '')
    .replace('-', '−');
}

/**
 * @param {import('../api.js').World} world
 * @param {number} lon
 * @param {number} lat
 */
function placeText(world, lon, lat) {
  if (world.surface === 'sphere') {
    const north = `${spelt(Math.abs(lat), 4)}° ${lat < 0 ? 'S' : 'N'}`;
    return `${north}  ${spelt(Math.abs(lon), 4)}° ${lon < 0 ? 'W' : 'E'}`;
  }
  const { x, z } = groundOf(lon, lat);
  return `x ${spelt(x, 0)}  z ${spelt(z, 0)}`;
}

/**
 * @param {import('../session.js').Session} session
 * @param {import('maplibre-gl').Map} map
 */
export function mountReadout(session, map) {
  const requests = new Latest();
  /** @type {import('maplibre-gl').LngLat | undefined} */
  let pointed;
  const refresh = () =>
    requests.run(async () => {
      const { world } = session;
      const { lng: lon, lat } = (pointed ?? map.getCenter()).wrap();
      const reply = await requestJson(worldUrl(world, '/height', { lon, lat }), {
        cache: 'no-store',
      }).catch(() => undefined);
      byId('height').textContent = reply ? `${spelt(reply.height, 1)} m` : '';
      byId('place').textContent = `${reply?.material ?? ''}  ${placeText(world, lon, lat)}`;
    });
  /** @param {import('maplibre-gl').LngLat} [place] */
  const pointAt = (place) => {
    pointed = place;
    refresh();
  };
  map.on('mousemove', ({ lngLat }) => map.isMoving() || pointAt(lngLat));
  map.on('click', ({ lngLat }) => pointAt(lngLat));
  map.on('mouseout', () => pointAt());
  map.on('moveend', () => pointAt());
  session.on('world', refresh);
  refresh();
}
