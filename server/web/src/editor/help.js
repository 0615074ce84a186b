// The help line at the panel's foot. Its height is fixed, so that no control ever moves for it.
import { byId, prose } from '../dom.js';

/** @param {EventTarget | null} target */
function helpOf(target) {
  const holder = target instanceof Element ? target.closest('[data-help]') : null;
  return holder?.getAttribute('data-help') ?? '';
}

/** It explains what is under the pointer, or else what has the focus. */
export function mountHelp() {
  /** @param {EventTarget | null} target */
  const show = (target) => {
    const help = helpOf(target) || helpOf(document.activeElement);
    byId('help').replaceChildren(...prose(help));
  };
  for (const type of ['focusin', 'pointerover']) {
    byId('pages').addEventListener(type, ({ target }) => show(target));
  }
  byId('pages').addEventListener('pointerleave', () => show(null));
  byId('tabs').addEventListener('click', () => show(null));
}
