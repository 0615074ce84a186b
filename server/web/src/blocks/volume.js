// A square of voxel columns, as one array of blocks.
import { requestJson, worldUrl } from '../api.js';
import { exposedFaces } from './faces.js';

/** About how many blocks the preview spans. */
const across = 96;

/**
 * @typedef {object} Volume
 * @property {number[]} size x, y and z
 * @property {Uint8Array} blocks y fastest, then x, then z; 0 is air
 * @property {string[]} colors
 */

/**
 * @param {import('../api.js').World} world
 * @param {{x: number, z: number}} centre
 * @param {import('../api.js').Options} options
 * @returns {Promise<import('./block_view.js').Model>}
 */
export async function fetchVolume(world, centre, options) {
  /** @type {(cx: number, cz: number) => Promise<any>} */
  const column = (cx, cz) => requestJson(worldUrl(world, `/voxels/${cx}/${cz}.json`), options);
  const model = await column(0, 0);
  const [width, height, depth] = model.size;
  const count = Math.min(8, Math.max(1, Math.round(across / width)));
  const west = Math.round(centre.x / model.block_size / width - count / 2);
  const north = Math.round(centre.z / model.block_size / depth - count / 2);
  const columns = await Promise.all(
    Array.from({ length: count * count }, (_, i) =>
      column(west + (i % count), north + Math.floor(i / count)),
    ),
  );

  const size = [count * width, height, count * depth];
  const blocks = new Uint8Array(size[0] * size[1] * size[2]);
  const unpacked = new Uint8Array(width * height * depth);
  columns.forEach(({ runs }, i) => {
    let filled = 0;
    for (const [block, length] of runs) unpacked.fill(block, filled, (filled += length));
    for (let z = 0; z < depth; ++z) {
      const slice = unpacked.subarray(z * width * height, (z + 1) * width * height);
      const row = Math.floor(i / count) * depth + z;
      blocks.set(slice, (row * size[0] + (i % count) * width) * height);
    }
  });
  const top = blocks.reduce(
    (most, block, i) => (block ? Math.max(most, (i % height) + 1) : most),
    1,
  );
  const colors = model.blocks.map((/** @type {{color: string}} */ { color }) => color);
  const geometry = (/** @type {number[]} */ limit) => exposedFaces({ size, blocks, colors }, limit);
  const { origin, block_size: unit } = columns[0];
  return { origin, size: [size[0], top, size[2]], unit, geometry };
}
