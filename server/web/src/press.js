// A click is lost if its button moves between the press and the release. So whatever shifts the
// layout by itself, as a reply from the server can, waits here for the release.

/** @type {Set<() => void>} */
const waiting = new Set();
let isPressed = false;

function flush() {
  if (isPressed) return;
  for (const change of waiting) {
    waiting.delete(change);
    change();
  }
}

function release() {
  isPressed = false;
  if (waiting.size > 0) setTimeout(flush); // after the click that the release causes
}

addEventListener('pointerdown', () => (isPressed = true), true);
addEventListener('pointerup', release, true);
addEventListener('pointercancel', release, true);
// The menu of a select keeps the release to itself.
addEventListener('pointermove', ({ buttons }) => buttons === 0 && release(), true);
addEventListener('input', ({ target }) => target instanceof HTMLSelectElement && release(), true);
addEventListener('keydown', release, true);

/** @param {() => void} change is made once, however often it was asked for meanwhile */
export function afterPress(change) {
  waiting.add(change);
  setTimeout(flush);
}
