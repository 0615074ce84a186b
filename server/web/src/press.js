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

/** What acts when it is clicked. Text boxes are left out, since a double click selects in them. */
const controls = 'a, button, canvas, dialog, input[type], label, select, summary';

/**
 * The first half of a double click may remove a card, close a bar or open a sheet. The second half
 * then lands on a control that nobody aimed at, and is dropped here. A control that stays in its
 * place, such as Undo, still counts every click.
 */
export function dropStrayClicks() {
  /** @type {Element | null} */
  let aimedAt = null;
  let isStray = false;
  /** @param {MouseEvent} event */
  const screen = (event) => {
    if (event.type === 'mousedown') {
      const control = event.target instanceof Element ? event.target.closest(controls) : null;
      if (event.detail < 2) aimedAt = control;
      isStray = control !== null && control !== aimedAt;
    }
    if (!isStray || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('mousedown', screen, true);
  addEventListener('click', screen, true);
  addEventListener('dblclick', screen, true);
}
