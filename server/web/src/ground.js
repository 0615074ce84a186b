// knoll's ground coordinates: Web Mercator metres, x east and z south.
import { worldUrl } from './api.js';

export const circumference = 2 * Math.PI * 6378137;

/** @typedef {{x: number, z: number, width: number}} Area a square about a centre */

/**
 * @param {number} lon
 * @param {number} lat
 */
export function groundOf(lon, lat) {
  const radians = (Math.max(-85.05, Math.min(85.05, lat)) * Math.PI) / 180;
  const z = (-Math.asinh(Math.tan(radians)) * circumference) / (2 * Math.PI);
  return { x: (lon / 360) * circumference, z };
}

/**
 * @param {number} x
 * @param {number} z
 * @returns {[number, number]} longitude and latitude
 */
export function lonLatOf(x, z) {
  const radians = Math.atan(Math.sinh((-z * 2 * Math.PI) / circumference));
  return [(x / circumference) * 360, (radians * 180) / Math.PI];
}

/** @param {number} zoom of 256-pixel tiles */
export function metresPerPixel(zoom) {
  return circumference / 256 / 2 ** zoom;
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function rounded(value, digits) {
  return Number(value.toPrecision(digits));
}

/**
 * The area as one chunk.
 * @param {import('./api.js').World} world
 * @param {Area} area
 * @param {number} size cells along a side
 * @param {string} extension
 * @param {import('./api.js').Query} [query]
 */
export function areaUrl(world, area, size, extension, query = {}) {
  const spacing = Math.max(rounded(area.width / size, 2), 1e-4);
  const origin = [area.x, area.z].map((middle) => rounded(middle - (spacing * size) / 2, 12));
  const chunk = { size, spacing, origin, footprint: spacing };
  return worldUrl(world, `/chunks/0/0.${extension}`, { ...chunk, ...query });
}

/**
 * What the world's suggested view shows on a screen that many pixels across.
 * @param {import('./api.js').World} world
 * @param {number} pixels
 * @returns {Area}
 */
export function suggestedArea({ view }, pixels) {
  const width = Math.min(metresPerPixel(view.zoom) * pixels, circumference);
  return { ...groundOf(view.lon, view.lat), width };
}
