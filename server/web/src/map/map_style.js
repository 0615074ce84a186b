// The sources and layers on the map: those of a view, and above them whatever is drawn over it.

/** @typedef {import('maplibre-gl').LayerSpecification} Layer */
/** @typedef {import('maplibre-gl').SourceSpecification & {tiles: string[]}} TileSource */

/**
 * @param {import('geojson').Geometry} geometry
 * @param {object} [properties]
 * @returns {import('geojson').Feature}
 */
export function featureOf(geometry, properties = {}) {
  return { type: 'Feature', geometry, properties };
}

export class MapStyle {
  /** @type {Record<string, TileSource>} */
  #sources = {};
  /** @type {Layer[]} */
  #layers = [];
  /** @type {Map<string, string>} the features that each overlay has, as JSON */
  #overlays = new Map();
  /** @type {string | undefined} the view's layers go below this one */
  #lowestOverlay;

  /** @param {import('maplibre-gl').Map} map */
  constructor(map) {
    this.map = map;
  }

  /**
   * Whether tiles are still coming that these sources would replace.
   * @param {Record<string, TileSource>} sources
   */
  wouldInterrupt(sources) {
    const isStale = Object.keys(sources).some((id) => this.#differs(id, sources[id]));
    return isStale && Object.keys(this.#sources).some((id) => !this.map.isSourceLoaded(id));
  }

  /**
   * Changes only what differs, so a source keeps its old tiles until new ones replace them.
   * @param {Record<string, TileSource>} sources one id always has one type
   * @param {Layer[]} layers
   */
  set(sources, layers) {
    const { map } = this;
    const hasNewLayers = JSON.stringify(layers) !== JSON.stringify(this.#layers);
    if (hasNewLayers) for (const { id } of this.#layers) map.removeLayer(id);
    for (const id of Object.keys(this.#sources)) if (!(id in sources)) map.removeSource(id);
    for (const [id, source] of Object.entries(sources)) {
      const old = /** @type {import('maplibre-gl').RasterTileSource} */ (map.getSource(id));
      if (!old) map.addSource(id, source);
      else if (this.#differs(id, source)) old.setTiles(source.tiles);
    }
    if (hasNewLayers) for (const layer of layers) map.addLayer(layer, this.#lowestOverlay);
    this.#sources = sources;
    this.#layers = layers;
  }

  /**
   * @param {string} id
   * @param {object[]} layers with no id or source
   * @param {import('geojson').Feature[]} features
   */
  overlay(id, layers, features) {
    const { map } = this;
    /** @type {import('geojson').FeatureCollection} */
    const data = { type: 'FeatureCollection', features };
    const source = /** @type {import('maplibre-gl').GeoJSONSource} */ (map.getSource(id));
    const contents = JSON.stringify(features);
    if (contents === this.#overlays.get(id)) return;
    this.#overlays.set(id, contents);
    if (source) {
      source.setData(data);
    } else if (features.length > 0) {
      map.addSource(id, { type: 'geojson', data, maxzoom: 22 });
      layers.forEach((layer, i) =>
        map.addLayer(/** @type {Layer} */ ({ ...layer, id: `${id}-${i}`, source: id })),
      );
      this.#lowestOverlay ??= `${id}-0`;
    }
  }

  /**
   * @param {string} id
   * @param {TileSource} source
   */
  #differs(id, { tiles }) {
    return tiles[0] !== this.#sources[id]?.tiles[0];
  }
}
