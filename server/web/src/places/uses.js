// What a place can be made into. Each use adds ordinary layers and materials, at a size that suits
// the drawing, which the forms then edit like any others.
import { groundOf, rounded } from '../ground.js';
import { distancesAlong, mapLine } from '../surfaces.js';
import { withEarthwork, withLandform, withNoObjects, withPaint, withRiver } from './additions.js';
import { outlineOf } from './parts.js';

/**
 * @typedef {object} Site
 * @property {string} place its name
 * @property {import('./naming.js').Shape} shape its first part
 * @property {import('../surfaces.js').Surface} surface
 * @property {number} seaLevel
 * @property {number} viewMetres the width of the ground in view
 */

/**
 * @typedef {object} Use
 * @property {string} label
 * @property {string} stem of the name of a place that is drawn for it
 * @property {import('./parts.js').Kind[]} kinds
 * @property {string} help
 * @property {(text: string, site: Site) => string} apply
 */

/** @param {number} value */
const round = (value) => rounded(value, 2);

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => round(Math.min(Math.max(value, low), high));

/** @param {Site} site */
function lengthOf({ surface, shape }) {
  return Math.max(distancesAlong(surface, outlineOf(shape)).at(-1) ?? 0, 1);
}

/**
 * The area inside a ring, summed in strips. In the shoelace formula, the lobes of a ring that
 * crosses itself would cancel.
 * @param {{x: number, z: number}[]} ring with its first point again at its end
 */
function areaOf(ring) {
  const strips = 64;
  const levels = ring.map(({ z }) => z).sort((a, b) => a - b);
  const step = (levels[levels.length - 1] - levels[0]) / strips;
  let area = 0;
  for (let strip = 0; strip < strips; ++strip) {
    const z = levels[0] + (strip + 0.5) * step;
    const crossings = ring.slice(1).flatMap((to, i) => {
      const from = ring[i];
      const share = (z - from.z) / (to.z - from.z);
      return from.z < z === to.z < z ? [] : [from.x + share * (to.x - from.x)];
    });
    crossings.sort((a, b) => a - b);
    area += step * crossings.reduce((width, x, i) => width + (i % 2 ? x : -x), 0);
  }
  return area;
}

/**
 * About the radius of the largest circle inside an area: twice its area over its outline.
 * @param {Site} site
 */
function radiusOf(site) {
  const { surface, shape } = site;
  const places = mapLine(surface, outlineOf(shape));
  const area = areaOf(places.map((place) => groundOf(...place)));
  const lat = places.reduce((sum, place) => sum + place[1], 0) / places.length;
  const length = lengthOf(site);
  // No ring holds more than a circle does, though the map stretches one near a pole.
  return within((2 * area * surface.scale(lat) ** 2) / length, 1, length / (2 * Math.PI));
}

/**
 * How far a flat place reaches beyond what was drawn, and how wide it then is from its middle.
 * @param {Site} site
 */
function extentOf(site) {
  if (site.shape.kind === 'area') return { margin: 0, radius: radiusOf(site) };
  const margin = within(site.viewMetres / (site.shape.kind === 'point' ? 50 : 200), 2, 3000);
  return { margin, radius: margin };
}

/** @type {Use['apply']} */
function town(text, site) {
  const { place } = site;
  const { margin, radius } = extentOf(site);
  const flatten = { name: place, type: 'flatten', place, falloff: round(radius / 2) };
  const level = withEarthwork(text, margin ? { ...flatten, margin } : flatten);
  const painted = withPaint(level, place, '#b9a68e', { max: margin, falloff: round(radius / 10) });
  return withNoObjects(painted, place, margin);
}

/** @type {Use['apply']} */
function clearing(text, site) {
  const { margin, radius } = extentOf(site);
  const reach = { max: margin, falloff: round(radius / 5) };
  return withNoObjects(withPaint(text, site.place, '#b3c672', reach), site.place, margin);
}

/** @type {Use['apply']} */
function road(text, site) {
  const { place } = site;
  const width = within(lengthOf(site) / 400, 4, 20);
  const layer = { name: place, type: 'road', place, width, falloff: round(3 * width) };
  const graded = withEarthwork(text, { ...layer, bend_radius: round(20 * width) });
  const painted = withPaint(graded, place, '#6b645e', { max: width / 2, falloff: round(width) });
  return withNoObjects(painted, place, round(1.5 * width));
}

/** @type {Use['apply']} */
function river(text, site) {
  // On a plane the valleys are sized for the drawing. A sphere's must suit the whole globe.
  const cell = 2 ** Math.round(Math.log2(Math.max(lengthOf(site) / 6, site.viewMetres / 30)));
  const valleys = site.surface.isRound ? {} : { scale: Math.min(Math.max(cell, 8), 2 ** 17) };
  // Rivers of their true width can hardly be seen from above.
  return withRiver(text, site.place, { ...valleys, keep_mean: true, width: 4 });
}

/** @type {Use['apply']} */
function ridge(text, site) {
  const { place, shape, viewMetres } = site;
  const falloff = within(
    shape.kind === 'point' ? viewMetres / 8 : lengthOf(site) / 3.5,
    2,
    300_000,
  );
  const height = within(falloff / 3.5, 1, 3000);
  const crags = { frequency: round(1 / falloff), amplitude: round(height / 2) };
  return withLandform(text, {
    name: place,
    type: 'group',
    layers: [
      { type: 'constant', value: height },
      { type: 'ridged', seed: place, ...crags, fractal: { type: 'fbm', octaves: 6 } },
    ],
    mask: [{ type: 'place', place, max: 0, falloff }],
  });
}

/** @type {Use['apply']} */
function island(text, site) {
  const { place, seaLevel } = site;
  const radius = radiusOf(site);
  const height = within(radius / 20, 1, 800);
  /** @type {(max: number, falloff: number) => object[]} both as shares of the radius */
  const mask = (max, falloff) => [
    { type: 'place', place, max: round(max * radius), falloff: round(falloff * radius) },
  ];
  /** @type {(cells: number, amplitude: number) => object} */
  const noise = (cells, amplitude) => ({
    frequency: round(cells / radius),
    amplitude: round(amplitude),
    fractal: { type: 'fbm', octaves: 8 },
  });
  return withLandform(text, {
    name: place,
    type: 'group',
    blend: 'max',
    layers: [
      { name: 'shelf', type: 'constant', value: rounded(seaLevel - height / 2, 9) },
      // This mask weighs a half on the outline, which is therefore at sea level.
      { name: 'coast', type: 'constant', value: height, mask: mask(-0.4, 0.8) },
      { name: 'inland', type: 'constant', value: height, mask: mask(-1, 1) },
      { name: 'hills', type: 'perlin', ...noise(2, height * 0.7), mask: mask(-0.5, 0.7) },
      { name: 'coves', type: 'perlin', blend: 'distort', ...noise(1.5, radius / 6) },
    ],
    mask: mask(0.3, 0.6),
  });
}

/** @type {Use[]} */
const uses = [
  {
    label: 'Island',
    stem: 'island',
    kinds: ['area'],
    help: 'Raises land out of the sea, with its coast near the outline.',
    apply: island,
  },
  {
    label: 'Town site',
    stem: 'town',
    kinds: ['point', 'area'],
    help: 'Levels and paints the ground, and keeps objects off it.',
    apply: town,
  },
  {
    label: 'Road',
    stem: 'road',
    kinds: ['line'],
    help: 'Cuts and fills a road along the line, and paints it.',
    apply: road,
  },
  {
    label: 'River',
    stem: 'river',
    kinds: ['line'],
    help: 'Runs a river from the higher end to the lower. A world with no rivers gains them.',
    apply: river,
  },
  {
    label: 'Ridge',
    stem: 'ridge',
    kinds: ['line'],
    help: 'Raises a ridge along the line.',
    apply: ridge,
  },
  { label: 'Peak', stem: 'peak', kinds: ['point'], help: 'Raises a mountain.', apply: ridge },
  {
    label: 'Clearing',
    stem: 'clearing',
    kinds: ['point', 'line', 'area'],
    help: 'Paints grass, and keeps trees and other objects off it.',
    apply: clearing,
  },
];

/** @param {import('./parts.js').Kind} kind */
export function usesOf(kind) {
  return uses.filter(({ kinds }) => kinds.includes(kind));
}
