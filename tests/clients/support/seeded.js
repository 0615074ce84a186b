// Random choices that are the same on every run.
import { createHash } from 'node:crypto';

export function seeded(seed) {
  let count = 0;
  const below = (limit) =>
    createHash('sha256').update(`${seed} ${++count}`).digest().readUInt32LE() % limit;
  return { below, pick: (items) => items[below(items.length)] };
}
