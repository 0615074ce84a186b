// Numbers as the page writes them.

/**
 * @param {number} value
 * @param {number} places
 */
export function spelt(value, places) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value
    .toLocaleString('en', digits)
    .replace(/^-(?=[0.]*$)/, '')
    .replace('-', '−');
}

/**
 * @param {number} value
 * @param {number} [digits] significant ones
 */
export function roughly(value, digits = 3) {
  return (value + 0).toLocaleString('en', { maximumSignificantDigits: digits }).replace('-', '−');
}

/** @param {number} metres */
export function lengthText(metres) {
  return metres < 1000 ? `${roughly(metres)} m` : `${roughly(metres / 1000)} km`;
}
