// What lies under the pointer, or at the centre for touch and keyboard.
import { Refusal, requestJson, worldUrl } from '../api.js';
import { byId } from '../dom.js';
import { groundOf } from '../ground.js';
import { Latest } from '../latest.js';
import { roughly, spelt } from '../numbers.js';
import { lookOf, waterKinds } from './field_looks.js';
import { placeUnder } from './pointing.js';

const alwaysRead = ['water', 'depth', 'flow', 'rain', 'temperature'];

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
 * @param {Record<string, number>} fields
 * @param {string} [shown] the field that the map is coloured by
 */
function factsText(fields, shown) {
  const { water, depth, flow, rain, temperature } = fields;
  const isOther = shown && shown in fields && !alwaysRead.includes(shown);
  const facts = [
    isOther && `${shown} ${roughly(fields[shown], 4)}${lookOf(shown).unit}`,
    water ? `${waterKinds[water]} ${spelt(depth, depth < 100 ? 1 : 0)} m deep` : 'dry',
    flow > 0 && `${roughly(flow, 2)} m³/s`,
    temperature !== undefined && `${spelt(temperature, 1)} °C`,
    rain !== undefined && `${spelt(rain, 0)} mm of rain`,
  ];
  return facts.filter(Boolean).join(' · ');
}

/**
 * @param {import('../stage.js').Stage} stage
 * @param {import('maplibre-gl').Map} map
 */
export function mountReadout(stage, map) {
  const { session } = stage;
  const requests = new Latest();
  /** @type {import('maplibre-gl').Point | undefined} */
  let pointer;
  /** @type {(height: string, place: string, facts?: string) => void} */
  const show = (height, place, facts = '') => {
    byId('facts').textContent = facts;
    byId('height').textContent = height;
    byId('place').textContent = place;
  };
  const refresh = () =>
    requests.run(async (giveUp) => {
      const { world } = session;
      const place = pointer ? placeUnder(map, pointer) : map.getCenter();
      if (!place) return show('', 'No ground here');
      const { lng: lon, lat } = place.wrap();
      const { field } = stage;
      const names = world.fields.map(({ name }) => name);
      const fields = names.filter((name) => name === field || alwaysRead.includes(name));
      const url = worldUrl(world, '/height', { lon, lat, fields });
      try {
        const reply = await requestJson(url, { giveUp, init: { cache: 'no-store' } });
        const where = `${reply.material}  ${placeText(world, lon, lat)}`;
        show(`${spelt(reply.height, 1)} m`, where, factsText(reply.fields, field));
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
  stage.on('view', refresh);
  refresh();
}
