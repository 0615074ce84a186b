// The user's draft, which is the text of a world file, and its history.
//
// Every edit lands here at once, right or wrong, and nothing that the server says changes it.
import { Events } from '../events.js';
import { JsonText } from './json_text.js';
import { seedOf } from './seed.js';

/**
 * What a draft was opened from. Edits keep their origin, so a new one means another world.
 * @typedef {object} Origin
 * @property {string} text
 * @property {import('../api.js').World} [world] if it came from the server
 * @property {import('../address.js').Address} [address] if it came from a link
 * @property {{name: string, lineEnd: string}} [file] if it came from a file
 */

/**
 * Settings that a form took out of the text and may put back, as JSON text by key, by pointer.
 * @typedef {Record<string, Record<string, string>>} Shelf
 */

/** @typedef {{text: string, origin: Origin, shelf: Shelf}} Step */

/**
 * @typedef {object} Change the detail of the "change" event
 * @property {object} [gesture] edits in a row that share one, as in a drag, are undone together
 * @property {object} [author] the control that made the edit, and so shows it already
 * @property {boolean} [isTyping] whether more is likely to follow at once
 */

const longestHistory = 1000;

export class Draft extends Events {
  /** @type {Step[]} */
  #steps;
  #index = 0;
  /** @type {object | undefined} */
  #gesture;

  /** @param {Origin} origin */
  constructor(origin) {
    super();
    this.#steps = [{ text: origin.text, origin, shelf: {} }];
    this.json = new JsonText(origin.text);
  }

  get text() {
    return this.json.text;
  }

  get seed() {
    return seedOf(this.json);
  }

  get origin() {
    return this.#steps[this.#index].origin;
  }

  get shelf() {
    return this.#steps[this.#index].shelf;
  }

  get canUndo() {
    return this.#index > 0;
  }

  get canRedo() {
    return this.#index + 1 < this.#steps.length;
  }

  /**
   * @param {string} text
   * @param {Change & {shelf?: Shelf}} [how]
   */
  edit(text, { shelf = this.shelf, ...change } = {}) {
    if (text !== this.text) this.#push({ text, origin: this.origin, shelf }, change);
  }

  /**
   * Opening another world is a step like any other, so Undo returns to the work before it.
   * @param {Origin} origin
   */
  open(origin) {
    this.#push({ text: origin.text, origin, shelf: {} }, {});
  }

  forgetHistory() {
    this.#steps = [this.#steps[this.#index]];
    this.#index = 0;
  }

  undo() {
    if (this.canUndo) this.#goTo(this.#index - 1, {});
  }

  redo() {
    if (this.canRedo) this.#goTo(this.#index + 1, {});
  }

  /**
   * @param {Step} step
   * @param {Change} change
   */
  #push(step, change) {
    const continues = change.gesture !== undefined && change.gesture === this.#gesture;
    const past = this.#steps.slice(0, this.#index + (continues ? 0 : 1)).slice(-longestHistory);
    // A gesture that comes back to where it began leaves nothing to undo.
    const isRoundTrip = continues && past[past.length - 1].text === step.text;
    this.#steps = isRoundTrip ? past : [...past, step];
    this.#goTo(this.#steps.length - 1, isRoundTrip ? { ...change, gesture: undefined } : change);
  }

  /**
   * @param {number} index
   * @param {Change} change
   */
  #goTo(index, change) {
    this.#index = index;
    this.#gesture = change.gesture;
    this.json = new JsonText(this.#steps[index].text);
    this.emit('change', change);
  }
}
