// A world as a file that a person would write.

const lineWidth = 48;

/**
 * @param {any} value
 * @returns {string}
 */
export function oneLine(value) {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}: ${oneLine(item)}`)
    .join(', ')}}`;
}

/**
 * Keeps on one line whatever fits.
 * @param {any} value
 * @param {string} indent
 * @returns {string}
 */
function laidOut(value, indent) {
  const line = oneLine(value);
  if (typeof value !== 'object' || indent.length + line.length <= lineWidth) return line;
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${inner}${isList ? '' : `${JSON.stringify(key)}: `}${laidOut(item, inner)}`,
  );
  return `${isList ? '[' : '{'}\n${lines.join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}

/**
 * @param {Record<string, any>} definition
 * @param {string} seed replaces the definition's
 */
export function worldText(definition, seed) {
  const { version = 1, title } = definition;
  const file = JSON.parse(JSON.stringify({ ...{ version, title, seed }, ...definition, seed }));
  return `${laidOut(file, '')}\n`;
}
