// A dialog of worlds to choose from by their pictures.
import { fetchWorld } from '../api.js';
import { byId, el } from '../dom.js';
import { iconButton } from '../icons.js';
import { explain } from '../messages.js';
import { loadPicture, thumbnailUrl } from '../pictures.js';

export class Sheet {
  #dialog;
  #header;
  #note = el('small');
  #gallery = el('div', { className: 'gallery' });
  #requests = new AbortController();

  /**
   * @param {string} id
   * @param {string} title
   * @param {import('../dom.js').Child[]} buttons for its heading
   */
  constructor(id, title, buttons) {
    const close = iconButton('remove', 'Close', { onclick: () => this.close() });
    this.#header = el('header', {}, el('h2', {}, title, this.#note), ...buttons, close);
    const properties = { id, className: 'sheet', 'aria-label': title };
    this.#dialog = document.body.appendChild(el('dialog', properties, this.#header, this.#gallery));
    this.#dialog.onclick = ({ target }) => {
      if (target === this.#dialog) this.close();
    };
    // This event comes late, when a sheet may have been opened again.
    this.#dialog.onclose = () => {
      if (!this.#dialog.open) this.#requests.abort();
      if (!document.querySelector('dialog[open]')) byId('notes').append(byId('messages'));
    };
  }

  /** Aborted when the sheet closes. */
  get signal() {
    return this.#requests.signal;
  }

  /** @param {string} text stands beside the title */
  set note(text) {
    this.#note.textContent = text;
  }

  open() {
    this.#requests.abort();
    this.#requests = new AbortController();
    this.note = '';
    this.#gallery.replaceChildren();
    // The page behind a modal dialog is dimmed, and hidden from screen readers.
    this.#header.append(byId('messages'));
    this.#dialog.showModal();
  }

  close() {
    this.#requests.abort();
    this.#dialog.close();
  }

  /**
   * Adds the card of a world at a seed.
   * @param {{id: string, seed?: string, title: string, note?: string, isCurrent?: boolean}} entry
   * @param {(world: Promise<import('../api.js').World>) => void} choose
   */
  add({ id, seed, title, note, isCurrent }, choose) {
    const { signal } = this;
    const picture = el('img', { alt: '' });
    const world = fetchWorld(id, seed, { signal });
    world
      .then((loaded) => loadPicture(picture, thumbnailUrl(loaded), { signal }))
      .catch(explain(`${title} has no picture`));
    const properties = { 'aria-current': isCurrent || undefined, onclick: () => choose(world) };
    const caption = [el('strong', {}, title), note && el('small', {}, note)];
    return this.#gallery.appendChild(el('button', properties, picture, ...caption));
  }
}
