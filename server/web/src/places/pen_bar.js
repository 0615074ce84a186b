// The bar that says what the pen is doing, and offers the uses of what it has drawn.
import { byId, el, singleClick } from '../dom.js';
import { toast } from '../messages.js';
import { leastVertices } from './parts.js';
import { usesOf } from './uses.js';

/** @typedef {import('./pen.js').Pen} Pen */

const sketchTitles = { point: 'New point', line: 'New line', area: 'New area' };

/**
 * A button for each use of a kind of shape.
 * @param {import('./parts.js').Kind} kind
 * @param {(use: import('./uses.js').Use) => string} make gives the name of the place
 */
export function useButtons(kind, make) {
  return usesOf(kind).map((use) => {
    const onclick = () => toast(`“${make(use)}” is made. Adjust it under Layers and Materials.`);
    return el('button', { onclick, title: use.help, 'data-help': use.help }, use.label);
  });
}

/**
 * @param {Pen} pen
 * @param {boolean} isCrowded
 * @returns {[string, string]} for a pointer, and for the keyboard
 */
function hints({ sketch, isLocked }, isCrowded) {
  if (isLocked) return ['Mend the JSON to go on.', 'Mend the JSON to go on.'];
  if (isCrowded) return ['Zoom in to reach its points.', 'Zoom in with + to reach its points.'];
  const keys = 'On a point, arrows move it, Enter adds one and Space goes to the next.';
  if (!sketch) return ['Drag a point to move it, or a small one to add one.', keys];
  const isReady = sketch.vertices.length >= leastVertices[sketch.kind];
  const click = { point: 'where it goes', line: 'along the line', area: 'round the area' };
  return [
    `Click ${click[sketch.kind]}, then choose what it is.`,
    `Arrows move the map, and Enter puts a point at the cross.${isReady ? ' Tab goes on.' : ''}`,
  ];
}

export class PenBar {
  #title = el('strong');
  #hints = [el('small', { className: 'by-pointer' }), el('small', { className: 'by-keys' })];
  #uses = el('span', { className: 'uses' });
  #offer = '';
  #remove;
  #close;

  /**
   * @param {Pen} pen
   * @param {() => void} focusMap
   */
  constructor(pen, focusMap) {
    this.pen = pen;
    this.focusMap = focusMap;
    this.#remove = el('button', { onclick: singleClick(() => pen.removeVertex()) }, 'Remove point');
    this.#close = el('button', { onclick: () => pen.stop() });
    byId('pen').append(
      el('p', {}, this.#title, ...this.#hints),
      el('div', {}, this.#uses, el('span', {}, this.#remove, this.#close)),
    );
  }

  /** @param {boolean} isCrowded */
  refresh(isCrowded) {
    const { pen } = this;
    const { subject, sketch, awaitsUse } = pen;
    const bar = byId('pen');
    const focused = bar.contains(document.activeElement) ? document.activeElement : null;
    bar.hidden = !subject;
    this.#title.textContent = sketch ? sketchTitles[sketch.kind] : (subject?.name ?? '');
    hints(pen, isCrowded).forEach((hint, i) => (this.#hints[i].textContent = hint));
    this.#offerUses(sketch || awaitsUse ? pen.parts[0].kind : undefined, sketch !== undefined);
    for (const button of this.#uses.querySelectorAll('button')) button.disabled = !awaitsUse;
    this.#remove.disabled = !pen.canRemoveVertex;
    this.#close.textContent = sketch ? 'Cancel' : 'Done';
    if (focused && (bar.hidden || !focused.isConnected || focused.matches(':disabled'))) {
      this.focusMap();
    }
  }

  /**
   * @param {import('./parts.js').Kind | undefined} kind
   * @param {boolean} isSketch
   */
  #offerUses(kind, isSketch) {
    const { pen } = this;
    const offer = `${kind} ${isSketch}`;
    if (offer === this.#offer) return;
    this.#offer = offer;
    const buttons = kind ? useButtons(kind, (use) => pen.make(use)) : [];
    for (const button of buttons) button.className = 'primary';
    const title = 'Keeps the shape with no effect, for masks and layers to name.';
    if (isSketch) buttons.push(el('button', { title, onclick: () => pen.make() }, 'Just a place'));
    this.#uses.replaceChildren(...buttons);
  }
}
