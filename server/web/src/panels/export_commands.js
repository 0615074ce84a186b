// `knoll export` commands for the world and the area on show.
import { isInline } from '../api.js';
import { circumference, lonLatOf, metresPerPixel, rounded } from '../ground.js';
import { fileStem } from './files.js';

/**
 * @typedef {object} Job
 * @property {import('../api.js').World} world
 * @property {import('../ground.js').Area} area
 * @property {string} [file] the world file to read, if the program cannot know the world by its id
 */

/** The size of each engine's terrain that is nearest to a thousand samples. */
const kitSamples = { unity: 1025, unreal: 1009, godot: 1025, beamng: 1024 };
/** A site's deepest zoom has about this many tiles across the area. */
const tilesAcross = 8;

/** @param {string} word as a POSIX shell reads it back */
function shellWord(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The world comes last, because an edited one's id is long.
 * @param {Job} job
 * @param {string} product
 * @param {string[]} lines of flags
 */
function command({ world, file }, product, lines) {
  const name = file?.replace(/^(?=[-~])/, './') ?? world.id;
  const output = `-o ${fileStem(world.title)}-${product}/ --seed=${shellWord(world.seed)}`;
  return [`knoll export ${lines[0]}`, ...lines.slice(1), output, `--world ${shellWord(name)}`].join(
    ' \\\n  ',
  );
}

/**
 * @param {Job} job
 * @param {keyof kitSamples} engine
 */
function kit(job, engine) {
  const { x, z, width } = job.area;
  const samples = kitSamples[engine];
  const spacing = Math.max(rounded(width / (samples - 1), 2), 1e-4);
  const origin = [x, z].map((middle) =>
    rounded(Math.round(middle / spacing - (samples - 1) / 2) * spacing, 12),
  );
  return command(job, engine, [
    `--kit --engine ${engine}`,
    `--origin=${origin} --samples ${samples}`,
    `--spacing ${spacing} --footprint ${spacing}`,
  ]);
}

/** @param {Job} job */
function site(job) {
  const { x, z, width } = job.area;
  const deepest = Math.round(Math.log2((tilesAcross * circumference) / width));
  const zoom = Math.min(deepest, 24);
  const edge = circumference / 2;
  const [west, east] = [x - width / 2, x + width / 2].map((side) =>
    job.world.surface === 'sphere' ? side : Math.min(Math.max(side, -edge), edge),
  );
  const [north, south] = [z - width / 2, z + width / 2].map((side) =>
    Math.min(Math.max(side, -edge), edge),
  );
  const places = Math.ceil(-Math.log10((360 * metresPerPixel(zoom)) / circumference));
  const box = [...lonLatOf(west, south), ...lonLatOf(east, north)];
  const bbox = box.map((degrees) => Number(degrees.toFixed(Math.max(places, 2))));
  const flags = [`--site --zoom ${Math.max(zoom - 5, 0)}-${zoom}`];
  return command(job, 'site', width < circumference ? [...flags, `--bbox=${bbox}`] : flags);
}

/**
 * Whether `knoll export` needs the world's file. An id serves for a bundled world, and for an
 * edited one that uses no files.
 * @param {import('../api.js').World} world
 * @param {import('../api.js').Catalogue} catalogue
 */
export function needsWorldFile(world, { worlds }) {
  if (isInline(world)) return world.files !== undefined;
  return !worlds.some(({ id, bundled }) => id === world.id && bundled);
}

/** @type {Record<string, (job: Job) => string>} */
export const exportCommands = {
  'Kit for Unity': (job) => kit(job, 'unity'),
  'Kit for Unreal': (job) => kit(job, 'unreal'),
  'Kit for Godot': (job) => kit(job, 'godot'),
  'Kit for BeamNG': (job) => kit(job, 'beamng'),
  'Static site': site,
};
