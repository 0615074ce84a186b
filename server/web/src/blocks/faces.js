// The exposed faces of part of a volume. The server's meshes have no faces where a cut would fall,
// so the preview makes its own.
import { BufferGeometry, Color, Float32BufferAttribute } from 'three';

/** Sunlight on the faces toward -x, +x, -y, +y, -z and +z. */
const sunlight = [0.62, 0.5, 0.35, 1, 0.45, 0.74];
const corners = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/**
 * @param {import('./volume.js').Volume} volume
 * @param {number[]} limit only blocks below this x, y and z are kept
 */
export function exposedFaces({ size, blocks, colors }, limit) {
  const palette = colors.map((color) => new Color(color));
  /** @type {(x: number, y: number, z: number) => number} */
  const blockAt = (x, y, z) =>
    x < 0 || y < 0 || z < 0 || x >= limit[0] || y >= limit[1] || z >= limit[2]
      ? 0
      : blocks[(z * size[0] + x) * size[1] + y];
  /** @type {Record<'positions' | 'tints' | 'indices', number[]>} */
  const { positions, tints, indices } = { positions: [], tints: [], indices: [] };

  /** @type {(place: number[], axis: number, side: number, color: Color) => void} */
  const addFace = (place, axis, side, color) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    /** @type {(du: number, dv: number) => number} 1 if a block stands beside the air in front */
    const crowds = (du, dv) => {
      const at = [...place];
      at[axis] += 2 * side - 1;
      at[u] += du;
      at[v] += dv;
      return Math.sign(blockAt(at[0], at[1], at[2]));
    };
    // Cut faces are bright and cave walls dim, so that tunnels stand out.
    const isCut = side === 1 ? place[axis] === limit[axis] - 1 : place[axis] === 0;
    const hash = Math.imul(place[0] * 7349 + place[1] * 9151 + place[2] * 5023, 2654435761);
    const grain = 0.92 + (0.16 * (Math.imul(hash ^ (hash >>> 15), 2246822519) >>> 24)) / 255;
    const light = sunlight[2 * axis + side] * grain * (isCut || !isCovered(place) ? 1 : 0.3);
    const first = positions.length / 3;
    for (const [du, dv] of corners) {
      const corner = [...place];
      corner[axis] += side;
      corner[u] += du;
      corner[v] += dv;
      const [su, sv] = [2 * du - 1, 2 * dv - 1];
      const shade = light * (1 - 0.18 * (crowds(su, 0) + crowds(0, sv) + crowds(su, sv)));
      positions.push(...corner);
      tints.push(color.r * shade, color.g * shade, color.b * shade);
    }
    for (const i of side === 1 ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]) indices.push(first + i);
  };

  /** @param {number[]} place */
  const isCovered = ([x, y, z]) => {
    const column = (z * size[0] + x) * size[1];
    for (let above = y + 8; above < size[1]; above += 2) if (blocks[column + above]) return true;
    return false;
  };

  for (let z = 0; z < limit[2]; ++z) {
    for (let x = 0; x < limit[0]; ++x) {
      for (let y = 0; y < limit[1]; ++y) {
        const block = blockAt(x, y, z);
        if (!block) continue;
        for (let side = 0, step = -1; side < 2; ++side, step = 1) {
          if (!blockAt(x + step, y, z)) addFace([x, y, z], 0, side, palette[block]);
          if (!blockAt(x, y + step, z)) addFace([x, y, z], 1, side, palette[block]);
          if (!blockAt(x, y, z + step)) addFace([x, y, z], 2, side, palette[block]);
        }
      }
    }
  }
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('color', new Float32BufferAttribute(tints, 3))
    .setIndex(indices);
}
