// The way that water takes from a picked place: a line on the map, and a card with its profile.
import { requestJson, worldUrl } from '../api.js';
import { byId, el } from '../dom.js';
import { lonLatOf } from '../ground.js';
import { iconButton } from '../icons.js';
import { Latest } from '../latest.js';
import { featureOf } from '../map/map_style.js';
import { centrePick } from '../map/picks.js';
import { explain } from '../messages.js';
import { lengthText, roughly } from '../numbers.js';
import { distancesAlong, surfaceNamed } from '../surfaces.js';
import { profile } from './profile.js';

/** @typedef {{points: number[][], flow: number[], end: 'sea' | 'lake'}} Downstream */
/** @typedef {import('../surfaces.js').LonLat} LonLat */

/** A click may be the first half of a double click, which only zooms. */
const doubleClickMs = 250;

/** A blue line would be lost among the rivers that it follows. */
const color = '#ff8f45';
const casing = '#3d1a05';
const layout = { 'line-cap': 'round', 'line-join': 'round' };
const layers = [
  { type: 'line', layout, paint: { 'line-color': casing, 'line-width': 8 } },
  { type: 'line', layout, paint: { 'line-color': color, 'line-width': 5 } },
  {
    type: 'circle',
    filter: ['==', ['geometry-type'], 'Point'],
    paint: {
      'circle-radius': 5,
      'circle-color': color,
      'circle-stroke-color': casing,
      'circle-stroke-width': 2,
    },
  },
];

/**
 * @param {Downstream} way
 * @param {number} length
 */
function caption({ points, flow, end }, length) {
  const goal = end === 'sea' ? 'the sea' : 'a lake with no outlet';
  if (length === 0) return [el('strong', {}, `This is ${goal}.`)];
  const fall = points[0][1] - points[points.length - 1][1];
  const last = flow.filter((part) => part > 0).at(-1);
  const arrival = last ? ` and arrives with ${roughly(last, 2)} m³/s` : '';
  return [
    el('strong', {}, `${lengthText(length)} to ${goal}`),
    el('small', {}, `It falls ${roughly(fall, fall < 1000 ? 3 : 4)} m${arrival}.`),
  ];
}

export class WaterWay {
  /** @type {LonLat | undefined} */
  #start;
  /** @type {LonLat[]} */
  #line = [];
  #requests = new Latest();
  #pause = 0;

  /**
   * @param {import('../session.js').Session} session
   * @param {import('../map/terrain_map.js').TerrainMap} terrain
   */
  constructor(session, terrain) {
    this.session = session;
    this.terrain = terrain;
    const { map } = terrain;
    byId('follow').onclick = () => this.#follow(centrePick(map).place);
    byId('way-header').append(
      iconButton('frame', 'See the whole way', { onclick: () => terrain.frame(this.#line) }),
      iconButton('remove', 'Hide the way', { onclick: () => this.clear() }),
    );
    map.on('dblclick', () => clearTimeout(this.#pause));
    byId('stage').addEventListener('keydown', ({ key }) => key === 'Escape' && this.clear());
    session.on('open', () => this.clear());
    session.on('world', () => this.#follow(this.#start));
    this.clear();
  }

  /** @param {import('../map/picks.js').Pick} pick */
  take({ place }) {
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => this.#follow(place), doubleClickMs);
  }

  clear() {
    clearTimeout(this.#pause);
    this.#follow(undefined);
  }

  /** @param {LonLat | undefined} start */
  #follow(start) {
    const { world } = this.session;
    const hasRivers = 'downstream' in world.links;
    byId('follow').hidden = !hasRivers;
    this.#start = hasRivers ? start : undefined;
    if (!this.#start) this.#hide();
    this.#requests.run(async (giveUp) => {
      if (!start || start !== this.#start) return;
      const [lon, lat] = surfaceNamed('sphere').position(start, 0.01);
      const url = worldUrl(world, '/downstream', { lon, lat });
      const way = await requestJson(url, { giveUp }).catch(explain('The water has no way'));
      if (start !== this.#start) return;
      if (way) this.#show(way, world.surface);
      else if (!giveUp.aborted) this.#hide();
    });
  }

  #hide() {
    if (byId('way').hidden) return;
    if (byId('way').contains(document.activeElement)) this.terrain.map.getCanvas().focus();
    byId('way').hidden = true;
    this.terrain.overlay('way', layers, []);
  }

  /**
   * @param {Downstream} way
   * @param {string} surfaceName
   */
  #show(way, surfaceName) {
    const surface = surfaceNamed(surfaceName);
    const line = (this.#line = way.points.map(([x, , z]) => lonLatOf(x, z)));
    const positions = line.map((place) => surface.position(place, 0.001));
    const distances = distancesAlong(surface, positions);
    const length = distances.at(-1) ?? 0;
    const heights = way.points.map(([, y]) => y);
    byId('way-caption').replaceChildren(...caption(way, length));
    byId('way-profile').replaceChildren(length > 0 ? profile(distances, heights) : '');
    const focused = document.activeElement;
    byId('way').hidden = false;
    // In a narrow window the card takes the place of the button that asked for it.
    if (focused === byId('follow')) byId('way').querySelector('button')?.focus();
    /** @type {import('geojson').Geometry[]} */
    const shapes = [{ type: 'MultiPoint', coordinates: line.slice(0, 1) }];
    if (length > 0) shapes.push({ type: 'LineString', coordinates: line });
    this.terrain.overlay(
      'way',
      layers,
      shapes.map((shape) => featureOf(shape)),
    );
  }
}
