// Building elements. Text is only ever added as text.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties] a name with a hyphen, or `role`, is an attribute
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes('-') || name === 'role') element.setAttribute(name, value);
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/**
 * An element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement & HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Radio buttons drawn as one bar.
 * @param {string} name
 * @param {string[]} labels each one's value is its label in lower case
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function segments(name, labels, chosen, choose) {
  return labels.map((label) => {
    const value = label.toLowerCase();
    const onchange = () => choose(value);
    const radio = el('input', { type: 'radio', name, value, checked: value === chosen, onchange });
    return el('label', {}, radio, el('span', {}, label));
  });
}

let toastTimer = 0;

/** @param {string} message shown for a few seconds */
export function toast(message) {
  byId('toast').textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId('toast').replaceChildren(), 2500 + 50 * message.length);
}

/** @param {unknown} error */
export function toastError(error) {
  toast(error instanceof Error ? error.message : String(error));
}
