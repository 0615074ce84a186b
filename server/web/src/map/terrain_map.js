// The 3D map.
import { Map as MapLibre, NavigationControl, setWorkerUrl } from 'maplibre-gl';
import { siteUrl, worldUrl } from '../api.js';
import { circumference, groundOf, metresPerPixel } from '../ground.js';
import { explain } from '../messages.js';
import { outage } from '../outage.js';
import { servedTiles } from './tiles.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../address.js').Camera} Camera */

/** @typedef {{picture: string, heights: string}} Urls the tiles of each source */

const sourceIds = /** @type {const} */ (['picture', 'heights']);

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
  /** @type {{urls: Urls, surface: string, exaggeration: number} | undefined} */
  #wanted;
  /** @type {{surface: string, camera: Camera} | undefined} where to go once the style is ready */
  #arrival;
  /** @type {Urls | undefined} */
  #urls;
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
   * @param {import('./views.js').Drape} drape
   * @param {number} exaggeration
   */
  show(world, { tiles: picture, hasFlatSea = false }, exaggeration) {
    const heights = servedTiles(
      worldUrl(world, '/tiles/{z}/{x}/{y}.png', { flat_sea: hasFlatSea }),
    );
    this.#wanted = { urls: { picture, heights }, surface: world.surface, exaggeration };
    this.#catchUp();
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

  /** @returns {import('../ground.js').Area} as wide as the map is at its centre */
  visibleArea() {
    const { lon, lat, zoom } = this.camera();
    const { clientWidth, clientHeight } = this.map.getContainer();
    const width = metresPerPixel(zoom + 1) * Math.max(clientWidth, clientHeight);
    return { ...groundOf(lon, lat), width: Math.min(width, circumference) };
  }

  #catchUp() {
    if (!this.#wanted || !this.#isReady) return;
    const { urls, surface, exaggeration } = this.#wanted;
    const stale = sourceIds.filter((id) => urls[id] !== this.#urls?.[id]);
    const isLoading = this.#urls && sourceIds.some((id) => !this.map.isSourceLoaded(id));
    const isBlocked = isLoading && stale.length > 0;
    if (isBlocked && !outage.isOn) return;
    this.#wanted = undefined;
    // Tiles that keep failing would hold up the next set for ever.
    if (isBlocked) this.#removeSources();
    const isNew = !this.#urls;
    this.#urls = urls;
    if (isNew) this.#addSources(urls);
    for (const id of isNew ? [] : stale) {
      const source = /** @type {import('maplibre-gl').RasterTileSource} */ (this.map.getSource(id));
      source.setTiles([urls[id]]);
    }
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
    if (!this.#urls) return;
    this.#urls = undefined;
    this.#exaggeration = NaN;
    this.map.setTerrain(null).removeLayer('picture');
    for (const id of sourceIds) this.map.removeSource(id);
  }

  /** @param {Urls} urls */
  #addSources({ picture, heights }) {
    const common = { tileSize: 256, maxzoom: 24 };
    const paint = { 'raster-fade-duration': 0 };
    this.map
      .addSource('picture', { type: 'raster', tiles: [picture], ...common })
      .addSource('heights', {
        type: 'raster-dem',
        tiles: [heights],
        encoding: 'terrarium',
        ...common,
      })
      .addLayer({ id: 'picture', type: 'raster', source: 'picture', paint });
  }

  /** @param {number} exaggeration */
  #exaggerate(exaggeration) {
    if (exaggeration === this.#exaggeration) return;
    this.#exaggeration = exaggeration;
    this.map.setTerrain({ source: 'heights', exaggeration });
  }
}
