// Code to paste into other clients, for the world and the view on show.
import { lastingUrl } from '../api.js';
import { groundOf, metresPerPixel, rounded } from '../ground.js';

/**
 * @typedef {(world: import('../api.js').World, camera: import('../address.js').Camera) => string}
 *   Snippet
 */

/** encodeURIComponent leaves single quotes, and nothing else that ends or expands a string. */
const quoted = (/** @type {string} */ url) => `'${url.replaceAll("'", '%27')}'`;

/** @type {Snippet} */
function curl(world, { lon, lat, zoom }) {
  const z = Math.max(0, Math.round(zoom));
  const ground = groundOf(lon, lat);
  const [x, y] = [ground.x, ground.z].map((metres) => {
    const index = Math.floor(metres / (256 * metresPerPixel(z)) + 2 ** z / 2);
    return ((index % 2 ** z) + 2 ** z) % 2 ** z;
  });
  const place = { lon: rounded(lon, 9), lat: rounded(lat, 9) };
  return `curl -o tile.png \\
  ${quoted(lastingUrl(world, `/tiles/${z}/${x}/${y}.png`))}
curl ${quoted(lastingUrl(world, '/height', place))}`;
}

/**
 * A whole web page, whose script draws in the element "map".
 * @param {string} head
 * @param {string} script
 */
function page(head, script) {
  return `<!doctype html>
<meta charset="utf-8">
${head}
<div id="map" style="position: fixed; inset: 0"></div>
<script type="module">
${script}
</script>`;
}

/** @type {Snippet} */
function mapLibre(world, { lon, lat, zoom, pitch, bearing }) {
  const files = 'https://unpkg.com/maplibre-gl@6/dist/maplibre-gl';
  const script = `import * as maplibregl from '${files}.mjs';

const map = new maplibregl.Map({
  container: 'map',
  maxZoom: 23, maxPitch: 85,
  style: {
    version: 8,
    projection: { type: '${world.surface === 'sphere' ? 'globe' : 'mercator'}' },
    sources: {
      heights: {
        type: 'raster-dem',
        url: ${quoted(lastingUrl(world, '/tiles.json', { flat_sea: true }))},
      },
      relief: {
        type: 'raster',
        url: ${quoted(lastingUrl(world, '/tiles.json', { encoding: 'relief' }))},
      },
    },
    layers: [{ id: 'relief', type: 'raster', source: 'relief' }],
    terrain: { source: 'heights' },
  },
});
// The camera is placed once the projection is known.
map.once('style.load', () => map.jumpTo({
  center: [${rounded(lon, 9)}, ${rounded(lat, 9)}],
  zoom: ${zoom.toFixed(2)}, pitch: ${pitch.toFixed()}, bearing: ${bearing.toFixed()},
}));`;
  return page(`<link rel="stylesheet" href="${files}.css">`, script);
}

/** @type {Snippet} */
function cesium(world, { lon, lat, zoom }) {
  const files = 'https://unpkg.com/cesium@1/Build/Cesium';
  const head = `<link rel="stylesheet" href="${files}/Widgets/widgets.css">
<script src="${files}/Cesium.js"></script>`;
  const altitude = rounded(world.range[1] + 1000 * metresPerPixel(zoom + 1), 3);
  const script = `const map = new Cesium.CesiumWidget('map', {
  terrainProvider: await Cesium.CesiumTerrainProvider.fromUrl(
    ${quoted(lastingUrl(world, '/cesium', { flat_sea: true }))},
    { requestVertexNormals: true, requestWaterMask: true }),
  baseLayer: new Cesium.ImageryLayer(new Cesium.UrlTemplateImageryProvider({
    url: ${quoted(lastingUrl(world, '/tiles/{z}/{x}/{y}.png', { encoding: 'relief' }))},
    maximumLevel: 24,
  })),
});
map.camera.setView({
  destination: Cesium.Cartesian3.fromDegrees(${rounded(lon, 9)}, ${rounded(lat, 9)}, ${altitude}),
});`;
  return page(head, script);
}

/**
 * The chunk of 128 cells at the centre.
 * @param {import('../api.js').World} world
 * @param {import('../address.js').Camera} camera
 * @param {string} extension
 */
function centreChunk(world, { lon, lat, zoom }, extension) {
  const spacing = 2 ** Math.max(0, Math.round(Math.log2(4 * metresPerPixel(zoom + 1))));
  const { x, z } = groundOf(lon, lat);
  const [cx, cz] = [x, z].map((metres) => Math.floor(metres / (128 * spacing)));
  const query = { size: 128, spacing, footprint: spacing };
  return { spacing, url: lastingUrl(world, `/chunks/${cx}/${cz}.${extension}`, query) };
}

/** @type {Snippet} */
function godot3(world, camera) {
  const { spacing, url } = centreChunk(world, camera, 'f32');
  return `extends MeshInstance

func _ready():
\tvar http = HTTPRequest.new()
\tadd_child(http)
\thttp.request(${quoted(url)})
\tvar heights = StreamPeerBuffer.new()
\theights.data_array = yield(http, "request_completed")[3]
\tvar surface = SurfaceTool.new()
\tsurface.begin(Mesh.PRIMITIVE_TRIANGLES)
\tsurface.add_smooth_group(true)
\tfor z in 129:
\t\tfor x in 129:
\t\t\tsurface.add_vertex(Vector3(x * ${spacing}, heights.get_float(), z * ${spacing}))
\t\t\tif x < 128 and z < 128:
\t\t\t\tfor step in [0, 1, 130, 0, 130, 129]:
\t\t\t\t\tsurface.add_index(z * 129 + x + step)
\tsurface.generate_normals()
\tmesh = surface.commit()`;
}

/** @type {Snippet} */
function godot4(world, camera) {
  const { url } = centreChunk(world, camera, 'glb');
  return `extends Node3D

func _ready():
\tvar http := HTTPRequest.new()
\tadd_child(http)
\thttp.request(${quoted(url)})
\tvar reply: Array = await http.request_completed
\tvar document := GLTFDocument.new()
\tvar state := GLTFState.new()
\tif document.append_from_buffer(reply[3], "", state) == OK:
\t\tadd_child(document.generate_scene(state))`;
}

/** @type {Record<string, Snippet>} */
export const snippets = {
  curl,
  MapLibre: mapLibre,
  Cesium: cesium,
  'Godot 4': godot4,
  'Godot 3': godot3,
};
