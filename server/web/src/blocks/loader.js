// Loading the close-up's code, which is large and which most visits never need.
import { siteUrl } from '../api.js';
import { outage, Unavailable } from '../outage.js';

let attempts = 0;

/**
 * @param {AbortSignal} giveUp
 * @returns {Promise<typeof import('./block_view.js')>}
 */
export function loadBlockView(giveUp) {
  // A browser remembers that an import failed, so each attempt has a fragment of its own.
  const attempt = () =>
    import(siteUrl(`viewer/blocks.js#${++attempts}`)).catch((error) => {
      throw error instanceof TypeError ? new Unavailable() : error;
    });
  return outage.outlast(attempt, giveUp);
}
