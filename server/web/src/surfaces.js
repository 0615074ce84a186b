// The two shapes of world, and how each writes and measures a position.
import { circumference, groundOf, lonLatOf } from './ground.js';

/** @typedef {[number, number]} LonLat */
/** @typedef {number[]} Position as a world's places have it: [x, z] or [longitude, latitude] */

/**
 * @typedef {object} Surface
 * @property {(position: Position) => LonLat} lonLat
 * @property {(place: LonLat, grain: number) => Position} position with no more digits than tell
 *   apart places that are `grain` metres from each other
 * @property {(from: Position, to: Position) => number} metres
 * @property {(from: Position, to: Position, share: number) => Position} along a point of the edge
 * @property {(lat: number) => number} scale the true metres in a unit of x or z
 * @property {boolean} isRound
 */

/** On a sphere, an edge up to this long looks straight on the map. */
const straightMetres = 50_000;
const degree = Math.PI / 180;
const radius = circumference / (2 * Math.PI);

/**
 * @param {number} value
 * @param {number} grain
 */
function toGrain(value, grain) {
  return Number(value.toFixed(Math.min(Math.max(Math.ceil(-Math.log10(grain)), 0), 12))) + 0;
}

/** @param {Position} position */
function direction([lon, lat]) {
  const ring = Math.cos(lat * degree);
  return [ring * Math.cos(lon * degree), ring * Math.sin(lon * degree), Math.sin(lat * degree)];
}

/** @type {Surface} */
const plane = {
  lonLat: ([x, z]) => lonLatOf(x, z),
  position: (place, grain) => Object.values(groundOf(...place)).map((part) => toGrain(part, grain)),
  metres: (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]),
  along: (from, to, share) => [0, 1].map((i) => from[i] + share * (to[i] - from[i])),
  scale: () => 1,
  isRound: false,
};

/** @type {Surface} */
const sphere = {
  lonLat: ([lon, lat]) => [lon, Math.max(-90, Math.min(90, lat))],
  position: ([lon, lat], grain) =>
    [lon - 360 * Math.round(lon / 360), lat].map((part) => toGrain(part, grain / radius / degree)),
  metres(from, to) {
    const [a, b] = [from, to].map(direction);
    return 2 * radius * Math.asin(Math.min(Math.hypot(...a.map((part, i) => part - b[i])) / 2, 1));
  },
  along(from, to, share) {
    const [a, b] = [from, to].map(direction);
    const [x, y, z] = a.map((part, i) => part + share * (b[i] - part));
    return [Math.atan2(y, x) / degree, Math.atan2(z, Math.hypot(x, y)) / degree];
  },
  scale: (lat) => Math.cos(lat * degree),
  isRound: true,
};

/** @param {unknown} name a world's `surface`, in any spelling */
export function surfaceNamed(name) {
  return String(name).trim().toLowerCase() === 'sphere' ? sphere : plane;
}

/**
 * The distance from a line's start to each of its positions.
 * @param {Surface} surface
 * @param {Position[]} line
 */
export function distancesAlong(surface, line) {
  let total = 0;
  return line.map((to, i) => (total += i > 0 ? surface.metres(line[i - 1], to) : 0));
}

/**
 * A line as the map must be given it: long edges are bent as the surface bends them, and the
 * longitude runs on past 180° with no jump.
 * @param {Surface} surface
 * @param {Position[]} line
 * @returns {LonLat[]}
 */
export function mapLine(surface, line) {
  if (!surface.isRound) return line.map(surface.lonLat);
  const fine = line.flatMap((to, i) => {
    const steps = i > 0 ? Math.ceil(surface.metres(line[i - 1], to) / straightMetres) : 0;
    const shares = Array.from({ length: Math.max(steps - 1, 0) }, (_, step) => (step + 1) / steps);
    return [...shares.map((share) => surface.along(line[i - 1], to, share)), to];
  });
  const places = fine.map(surface.lonLat);
  for (let i = 1; i < places.length; ++i) {
    places[i][0] -= 360 * Math.round((places[i][0] - places[i - 1][0]) / 360);
  }
  return places;
}
