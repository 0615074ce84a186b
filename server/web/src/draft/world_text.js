// A world as a file that a person would write.

const lineWidth = 48;
const longestLine = 98;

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
 * Fills each line before it starts another, as the bundled worlds are written.
 * @param {any} value
 * @param {string} indent of the line on which it starts
 * @param {number} [lead] the length of what stands before it on that line
 * @returns {string}
 */
export function wrapped(value, indent, lead = 0) {
  const line = oneLine(value);
  if (typeof value !== 'object' || indent.length + lead + line.length <= longestLine) return line;
  const isList = Array.isArray(value);
  const inner = indent + (isList ? '  ' : ' ');
  const pieces = Object.entries(value).map(([key, item]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `;
    return label + wrapped(item, inner, label.length);
  });
  // A list of one list, as a polygon is, needs no line for its outer brackets.
  if (isList && pieces.length === 1 && Array.isArray(value[0])) {
    return `[${wrapped(value[0], indent, longestLine)}]`;
  }
  let text = isList ? `[\n${inner}${pieces[0]}` : `{${pieces[0]}`;
  for (const piece of pieces.slice(1)) {
    const lastBreak = text.lastIndexOf('\n');
    const column = lastBreak < 0 ? indent.length + lead + text.length : text.length - lastBreak;
    const fits =
      !piece.startsWith('{') && column + piece.split('\n', 1)[0].length < longestLine - 2;
    text += fits ? `, ${piece}` : `,\n${inner}${piece}`;
  }
  return text + (isList ? ']' : '}');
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
