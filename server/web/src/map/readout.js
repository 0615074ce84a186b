// The height and coordinates under the pointer, or at the centre for touch and keyboard.
import { Refusal, requestJson, worldUrl } from '../api.js';
import { byId } from '../dom.js';
import { groundOf } from '../ground.js';
import { Latest } from '../latest.js';
import { placeUnder } from './pointing.js';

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
  /** @type {import('maplibre-gl').Point | undefined} */
  let pointer;
  /** @type {(height: string, place: string) => void} */
  const show = (height, place) => {
    byId('height').textContent = height;
    byId('place').textContent = place;
  };
  const refresh = () =>
    requests.run(async (giveUp) => {
      const { world } = session;
      const place = pointer ? placeUnder(map, pointer) : map.getCenter();
      if (!place) return show('', 'No ground here');
      const { lng: lon, lat } = place.wrap();
      const url = worldUrl(world, '/height', { lon, lat });
      try {
        const reply = await requestJson(url, { giveUp, init: { cache: 'no-store' } });
        show(`${spelt(reply.height, 1)} m`, `${reply.material}  ${placeText(world, lon, lat)}`);
      } catch (error) {
        show('', placeText(world, lon, lat));
        if (!(error instanceof Refusal)) throw error;
      }
    });
  /** @param {import('maplibre-gl').Point} [point] */
  const pointAt = (point) => {
    pointer = point;
    refresh();
  };
  map.on('mousemove', ({ point }) => map.isMoving() || pointAt(point));
  map.on('click', ({ point }) => pointAt(point));
  map.on('mouseout', () => pointAt());
  map.on('moveend', () => pointAt());
  session.on('open', () => show('', ''));
  session.on('world', refresh);
  refresh();
}
