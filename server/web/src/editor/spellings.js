// The many ways in which a world file may spell a value, turned into the one that a control takes.

/** @param {unknown} value */
export function textOf(value) {
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

/**
 * @param {string} text
 * @returns {number | string | undefined} what is no number stays text, for the server to explain
 */
export function numberOf(text) {
  if (text.trim() === '') return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** @param {unknown} value */
export function flagOf(value) {
  return /^\s*(true|1|yes|on)\s*$/i.test(textOf(value));
}

/**
 * @param {unknown} value
 * @param {string[]} names
 */
export function choiceOf(value, names) {
  const text = textOf(value);
  return names.find((name) => name === text.trim().toLowerCase()) ?? text;
}

/**
 * @param {unknown} value
 * @returns {string} as #rrggbb, which is grey for what is no colour
 */
export function colorOf(value) {
  const digits = Array.isArray(value)
    ? value.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')
    : textOf(value).trim().replace(/^#/, '');
  const full = digits.length === 3 ? digits.replace(/./g, '$&$&') : digits;
  return /^[0-9a-f]{6}$/i.test(full) ? `#${full.toLowerCase()}` : '#808080';
}
