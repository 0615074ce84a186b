// The address bar's fragment, which holds all that a link needs to show the same view.

/** @typedef {{zoom: number, lat: number, lon: number, bearing: number, pitch: number}} Camera */

/**
 * @typedef {object} Address
 * @property {string} [world]
 * @property {string} [seed]
 * @property {Camera} [camera]
 * @property {string} [show]
 * @property {number} [exaggeration]
 */

/**
 * @param {string} [url]
 * @returns {Address} leaving out whatever is missing or makes no sense
 */
export function readAddress(url = location.href) {
  const pairs = new URLSearchParams(new URL(url).hash.slice(1));
  const [zoom, lat, lon, bearing = 0, pitch = 0] = (pairs.get('at') ?? '').split('/').map(Number);
  const hasCamera = [zoom, lat, lon, bearing, pitch].every(Number.isFinite) && Math.abs(lat) <= 90;
  const exaggeration = parseFloat(pairs.get('exaggeration') ?? '');
  return {
    world: pairs.get('world') || undefined,
    seed: pairs.get('seed') || undefined,
    camera: hasCamera ? { zoom, lat, lon, bearing, pitch } : undefined,
    show: pairs.get('show') || undefined,
    exaggeration: exaggeration >= 0 ? exaggeration : undefined,
  };
}

/** @param {Camera} camera */
function cameraText({ zoom, lat, lon, bearing, pitch }) {
  const places = Math.max(2, Math.ceil(zoom * Math.log10(2)) + 2); // under a tenth of a pixel
  const parts = [zoom.toFixed(3), lat.toFixed(places), lon.toFixed(places)];
  return [...parts, bearing.toFixed(1), pitch.toFixed(1)].map(Number).join('/');
}

/** @param {Address} address */
export function writeAddress({ world, seed, camera, show, exaggeration }) {
  const pairs = Object.entries({
    seed: seed && encodeURIComponent(seed),
    at: camera && cameraText(camera),
    show: show && encodeURIComponent(show),
    exaggeration,
    world: world && encodeURIComponent(world), // last, because an edited world's id is long
  }).filter(([, value]) => value !== undefined);
  history.replaceState(null, '', `#${pairs.map((pair) => pair.join('=')).join('&')}`);
}
