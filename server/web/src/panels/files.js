// Handing things to the user: downloads and the clipboard.
import { el } from '../dom.js';
import { toast } from '../messages.js';

/**
 * @param {Blob} contents
 * @param {string} name
 */
export function download(contents, name) {
  const href = URL.createObjectURL(contents);
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} title of a world */
export function fileStem(title) {
  return (title.toLowerCase().match(/[a-z0-9]+/g) ?? ['world']).join('-').slice(0, 40);
}

/**
 * @param {string} text
 * @param {string} confirmation
 */
export async function copy(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    // Pages served over plain HTTP from another machine have no clipboard API.
    const focused = document.activeElement;
    const holder = document.body.appendChild(el('textarea', { value: text }));
    holder.select();
    toast(document.execCommand('copy') ? confirmation : 'The browser refused to copy.');
    holder.remove();
    if (focused instanceof HTMLElement) focused.focus();
  }
}
