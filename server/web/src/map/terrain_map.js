// The 3D map.
import { Map as MapLibre, NavigationControl, setWorkerUrl } from 'maplibre-gl';
import { siteUrl, worldUrl } from '../api.js';
import { toast } from '../dom.js';
import { circumference, groundOf, metresPerPixel } from '../ground.js';
import { materialTiles } from './material_tiles.js';

/** @typedef {import('../api.js').World} World */
/** @typedef {import('../address.js').Camera} Camera */

/**
 * @typedef {object} Look
 * @property {string} show relief, hillshade, heightmap or materials
 * @property {number} exaggeration
 * @property {number[]} range the heights that a heightmap's greys span
 */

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

/**
 * @param {World} world
 * @param {Look} look
 */
function tileUrls(world, { show, range }) {
  /** @param {import('../api.js').Query} query */
  const tiles = (query) => worldUrl(world, '/tiles/{z}/{x}/{y}.png', query);
  const size = devicePixelRatio > 1.5 ? 512 : 256;
  const picture =
    show === 'materials'
      ? materialTiles(world, tiles({ size }))
      : tiles(show === 'heightmap' ? { size, encoding: 'gray8', range } : { size, encoding: show });
  return { picture, heights: tiles({ flat_sea: show === 'relief' }) };
}

export class TerrainMap {
  /** @type {{world: World, look: Look} | undefined} */
  #wanted;
  /** @type {Record<string, string>} the URL that each source has */
  #urls = {};
  #surface = '';
  #exaggeration = NaN;
  #isReady = false;

  /**
   * @param {HTMLElement} container
   * @throws if there is no WebGL
   */
  constructor(container) {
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
    this.map.addControl(new NavigationControl({ visualizePitch: true }));
    this.map.on('error', ({ error }) => toast(`Part of the map did not load: ${error.message}`));
    this.map.once('style.load', () => {
      this.#isReady = true;
      this.#catchUp();
    });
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
   * @param {Look} look
   */
  show(world, look) {
    this.#wanted = { world, look };
    this.#catchUp();
  }

  /** Drops the tiles and their requests, for a world that has nothing to do with the last. */
  clear() {
    this.#wanted = undefined;
    if (!this.#urls.picture) return;
    this.#urls = {};
    this.#exaggeration = NaN;
    this.map
      .setTerrain(null)
      .removeLayer('picture')
      .removeSource('picture')
      .removeSource('heights');
  }

  /** @returns {Camera} */
  camera() {
    const { map } = this;
    const { lng: lon, lat } = map.getCenter();
    return { zoom: map.getZoom(), lat, lon, bearing: map.getBearing(), pitch: map.getPitch() };
  }

  /**
   * @param {Camera} camera
   * @param {boolean} [flies]
   */
  moveTo({ lon, lat, ...rest }, flies = false) {
    if (flies) this.map.flyTo({ center: [lon, lat], ...rest, duration: 3000 });
    else this.map.jumpTo({ center: [lon, lat], ...rest });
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
    const { world, look } = this.#wanted;
    const urls = tileUrls(world, look);
    const ids = /** @type {const} */ (['picture', 'heights']);
    const isNew = !this.#urls.picture;
    const isLoading = !isNew && ids.some((id) => !this.map.isSourceLoaded(id));
    const stale = ids.filter((id) => urls[id] !== this.#urls[id]);
    if (isLoading && stale.length > 0) return;
    this.#wanted = undefined;
    this.#urls = urls;
    if (isNew) this.#addSources(urls);
    for (const id of isNew ? [] : stale) {
      const source = /** @type {import('maplibre-gl').RasterTileSource} */ (this.map.getSource(id));
      source.setTiles([urls[id]]);
    }
    if (world.surface !== this.#surface) {
      this.#surface = world.surface;
      this.map.setProjection({ type: world.surface === 'sphere' ? 'globe' : 'mercator' });
      this.map.setRenderWorldCopies(world.surface === 'sphere');
    }
    this.#exaggerate(look.exaggeration);
  }

  /** @param {{picture: string, heights: string}} urls */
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
