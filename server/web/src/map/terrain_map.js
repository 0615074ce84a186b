// The 3D map.
import { LngLatBounds, Map as MapLibre, NavigationControl, setWorkerUrl } from 'maplibre-gl';
import { siteUrl, worldUrl } from '../api.js';
import { circumference, groundOf, metresPerPixel } from '../ground.js';
import { explain } from '../messages.js';
import { outage } from '../outage.js';
import { MapStyle } from './map_style.js';
import { servedTiles } from './tiles.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../address.js').Camera} Camera */
/** @typedef {import('./views.js').Drape} Drape */

/** @type {import('maplibre-gl').SkySpecification} */
const sky = {
  'sky-color': '#5b9bdc',
  'horizon-color': '#dcebf7',
  'fog-color': '#c9dcec',
  'sky-horizon-blend': 0.7,
  'horizon-fog-blend': 0.7,
  'fog-ground-blend': 0.55,
  'atmosphere-blend': ['interpolate', ['linear'], ['zoom'], 0, 0.45, 4, 0.45, 7, 0],
};

/**
 * @param {World} world
 * @returns {Camera}
 */
export function suggestedCamera({ view: { lon, lat, zoom } }) {
  // MapLibre's zooms count 512-pixel tiles, and knoll's 256.
  if (zoom < 5) return { lon, lat, zoom: zoom - 1, bearing: 0, pitch: 0 };
  if (zoom > 16) return { lon, lat, zoom: zoom - 1, bearing: 20, pitch: 50 };
  // A landscape is seen from closer and lower, with its horizon.
  return { lon, lat, zoom, bearing: 20, pitch: 73 };
}

export class TerrainMap {
  /** @type {Drape & {surface: string, exaggeration: number} | undefined} */
  #wanted;
  /** @type {{surface: string, camera: Camera} | undefined} where to go once the style is ready */
  #arrival;
  #style;
  #surface = '';
  #exaggeration = NaN;
  #isReady = false;

  /**
   * @param {HTMLElement} container
   * @param {HTMLElement} corner takes the zoom buttons
   * @throws if there is no WebGL
   */
  constructor(container, corner) {
    setWorkerUrl(siteUrl('viewer/worker.js'));
    this.map = new MapLibre({
      container,
      maxZoom: 23,
      maxPitch: 82,
      attributionControl: false,
      canvasContextAttributes: { antialias: devicePixelRatio < 1.5 },
      style: {
        version: 8,
        sky,
        light: { anchor: 'viewport', position: [1.5, 300, 35] },
        sources: {},
        layers: [{ id: 'haze', type: 'background', paint: { 'background-color': '#44596b' } }],
      },
    });
    this.#style = new MapStyle(this.map);
    corner.append(new NavigationControl({ visualizePitch: true }).onAdd(this.map));
    const explainTile = explain('Part of the map cannot be shown');
    this.map.on('error', ({ error }) => explainTile(/** @type {Error} */ (error)));
    this.map.once('style.load', () => {
      this.#isReady = true;
      if (this.#arrival) this.arrive(this.#arrival.surface, this.#arrival.camera);
      this.#catchUp();
    });
    outage.on('change', () => this.#catchUp());
    this.map.on('sourcedata', () => this.#catchUp());
    this.map.on('sourcedataloading', () => (container.ariaBusy = 'true'));
    this.map.on('idle', () => {
      container.ariaBusy = 'false';
      this.#catchUp();
    });
  }

  /** Whether it shows all of what it was last given. */
  get isSettled() {
    return this.#isReady && !this.#wanted && this.map.loaded() && !this.map.isMoving();
  }

  /**
   * Old tiles stay until new ones replace them. One set of tiles loads at a time, and then the
   * newest that was asked for, so a drag builds no backlog.
   * @param {World} world
   * @param {Drape} drape
   * @param {number} exaggeration
   */
  show(world, { sources, layers, hasFlatSea = false }, exaggeration) {
    const url = worldUrl(world, '/tiles/{z}/{x}/{y}.png', { flat_sea: hasFlatSea });
    /** @type {import('./map_style.js').TileSource} */
    const ground = {
      type: 'raster-dem',
      tiles: [servedTiles(url)],
      encoding: 'terrarium',
      tileSize: 256,
      maxzoom: 24,
    };
    const { surface } = world;
    this.#wanted = { sources: { ...sources, ground }, layers, surface, exaggeration };
    this.#catchUp();
  }

  /**
   * Draws features over every view, in place of those that last had this id.
   * @param {Parameters<MapStyle['overlay']>} overlay
   */
  overlay(...overlay) {
    if (this.#isReady) this.#style.overlay(...overlay);
    else this.map.once('style.load', () => this.#style.overlay(...overlay));
  }

  /** Drops the tiles and their requests, for a world that has nothing to do with the last. */
  clear() {
    this.#wanted = undefined;
    this.#removeSources();
  }

  /** @returns {Camera} */
  camera() {
    if (this.#arrival) return this.#arrival.camera;
    const { map } = this;
    const { lng: lon, lat } = map.getCenter();
    return { zoom: map.getZoom(), lat, lon, bearing: map.getBearing(), pitch: map.getPitch() };
  }

  /**
   * Jumps to a place. The surface is set first, because a flat map would pull a camera that looks
   * at a pole back toward the equator.
   * @param {string} surface
   * @param {Camera} camera
   */
  arrive(surface, camera) {
    this.#arrival = this.#isReady ? undefined : { surface, camera };
    if (!this.#isReady) return;
    const { lon, lat, ...rest } = camera;
    this.#project(surface);
    this.map.jumpTo({ center: [lon, lat], ...rest });
  }

  /** @param {Camera} camera */
  flyTo({ lon, lat, ...rest }) {
    this.map.flyTo({ center: [lon, lat], ...rest, duration: 3000 });
  }

  /**
   * Looks straight down on some places, clear of the controls at the map's top and foot.
   * @param {[number, number][]} places
   */
  frame(places) {
    const bounds = places.reduce((box, place) => box.extend(place), new LngLatBounds());
    const { clientWidth, clientHeight } = this.map.getContainer();
    const side = clientWidth / 7;
    const padding = { left: side, right: side, top: clientHeight / 6, bottom: clientHeight / 3 };
    const maxZoom = places.length > 1 ? 21 : this.map.getZoom();
    this.map.fitBounds(bounds, { padding, maxZoom, pitch: 0, duration: 1200 });
  }

  /** @returns {import('../ground.js').Area} as wide as the map is at its centre */
  visibleArea() {
    const { lon, lat, zoom } = this.camera();
    const { clientWidth, clientHeight } = this.map.getContainer();
    const width = metresPerPixel(zoom + 1) * Math.max(clientWidth, clientHeight);
    return { ...groundOf(lon, lat), width: Math.min(width, circumference) };
  }

  #catchUp() {
    if (!this.#wanted || !this.#isReady) return;
    const { sources, layers, surface, exaggeration } = this.#wanted;
    const isBlocked = this.#style.wouldInterrupt(sources);
    if (isBlocked && !outage.isOn) return;
    this.#wanted = undefined;
    // Tiles that keep failing would hold up the next set for ever.
    if (isBlocked) this.#removeSources();
    this.#style.set(sources, layers);
    this.#project(surface);
    this.#exaggerate(exaggeration);
  }

  /** @param {string} surface */
  #project(surface) {
    if (surface === this.#surface) return;
    this.#surface = surface;
    this.map.setProjection({ type: surface === 'sphere' ? 'globe' : 'mercator' });
    this.map.setRenderWorldCopies(surface === 'sphere');
  }

  #removeSources() {
    if (!this.#isReady) return;
    this.#exaggeration = NaN;
    this.map.setTerrain(null);
    this.#style.set({}, []);
  }

  /** @param {number} exaggeration */
  #exaggerate(exaggeration) {
    if (exaggeration === this.#exaggeration) return;
    this.#exaggeration = exaggeration;
    this.map.setTerrain({ source: 'ground', exaggeration });
  }
}
