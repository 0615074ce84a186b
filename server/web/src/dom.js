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
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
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

/**
 * Text of the schema's, with what stands between backticks set as code.
 * @param {string} text
 */
export function prose(text = '') {
  return text.split('`').map((part, i) => (i % 2 === 1 ? el('code', {}, part) : part));
}

/**
 * A click handler for which a double click is one click.
 * @param {() => void} act
 */
export function singleClick(act) {
  return (/** @type {MouseEvent} */ { detail }) => {
    if (detail < 2) act();
  };
}
