// A square of the world's bricks, with the objects that stand on them.
import { BoxGeometry, Color, Float32BufferAttribute, MathUtils } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { requestJson, worldUrl } from '../api.js';

const cells = 32;
/** In the order of BoxGeometry's faces: +x, -x, +y, -y, +z, -z. */
const sunlight = [0.42, 0.55, 1, 0.3, 0.66, 0.38];

/** @typedef {{position: number[], size: number[], color: string, rotation?: number}} Part */

/**
 * @param {Part} part
 * @param {number[]} origin
 */
function box({ position, size, color, rotation = 0 }, origin) {
  const { r, g, b } = new Color(color);
  // A little extra light keeps black bricks from reading as holes.
  const tints = sunlight.flatMap((sun) => Array(4).fill([r, g, b].map((c) => (c + 0.02) * sun)));
  return new BoxGeometry(size[0], size[1], size[2])
    .setAttribute('color', new Float32BufferAttribute(tints.flat(), 3))
    .rotateY(-MathUtils.degToRad(rotation))
    .translate(position[0] - origin[0], position[1] - origin[1], position[2] - origin[2]);
}

/**
 * @param {import('../api.js').World} world
 * @param {{x: number, z: number}} centre
 * @param {import('../api.js').Options} options
 * @returns {Promise<import('./block_view.js').Model>}
 */
export async function fetchBricks(world, centre, options) {
  const [west, north] = [centre.x, centre.z].map((metres) => Math.round(metres / cells) - 1);
  const replies = (world.links.objects ? ['bricks', 'objects'] : ['bricks']).flatMap((kind) =>
    [0, 1, 2, 3].map(async (i) => {
      const path = `/${kind}/${west + (i % 2)}/${north + Math.floor(i / 2)}.json`;
      return (await requestJson(worldUrl(world, path, { size: cells }), options))[kind];
    }),
  );
  /** @type {Part[]} */
  const parts = (await Promise.all(replies)).flat();
  const origin = [west * cells, world.range[0], north * cells];
  const top = parts.reduce((most, p) => Math.max(most, p.position[1] + p.size[1] / 2), -Infinity);
  const geometry = () => mergeGeometries(parts.map((part) => box(part, origin)));
  return { origin, size: [2 * cells, top - origin[1], 2 * cells], unit: 1, geometry };
}
