// The Undo and Redo buttons and their keys. The forms and the JSON tab share the draft's history.
import { byId } from '../dom.js';

/** @param {import('../places/pen.js').Pen} pen joins a sketch's history to the draft's */
export function mountUndo(pen) {
  const [undo, redo] = [byId('undo'), byId('redo')];
  undo.onclick = () => pen.undo();
  redo.onclick = () => pen.redo();
  const refresh = () => {
    const focused = document.activeElement;
    undo.disabled = !pen.canUndo;
    redo.disabled = !pen.canRedo;
    if (focused === undo && undo.disabled) redo.focus();
    if (focused === redo && redo.disabled) undo.focus();
  };
  pen.on('change', refresh);
  refresh();

  /**
   * @param {Event} event
   * @param {boolean} isRedo
   */
  const step = (event, isRedo) => {
    // The boxes of Signals are no part of the draft, and nothing may change behind a sheet.
    if (event.target instanceof Element && event.target.closest('#signals, dialog')) return;
    event.preventDefault();
    // What is typed in a box but not yet entered becomes a step first, so Redo can bring it back.
    if (document.activeElement?.matches('input:not([type])')) {
      document.activeElement.dispatchEvent(new Event('change'));
    }
    if (isRedo) pen.redo();
    else pen.undo();
  };
  addEventListener('keydown', (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const key = event.key.toLowerCase();
    if (key === 'z' || key === 'y') step(event, key === 'y' || event.shiftKey);
  });
  // The browser's own Edit menu, and those keys on a keyboard with no Latin letters.
  addEventListener('beforeinput', (event) => {
    if (event.inputType.startsWith('history')) step(event, event.inputType === 'historyRedo');
  });
}
