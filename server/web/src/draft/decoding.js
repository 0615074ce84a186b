// A world file's bytes as the text of a draft.

/**
 * Reads UTF-8 or UTF-16 as the server does, and anything else as Windows' Western encoding.
 * @param {Uint8Array} bytes
 */
function decoded(bytes) {
  const [first, second] = bytes;
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  const encoding = isLittle ? 'utf-16le' : isBig ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 * @returns {Promise<import('./draft.js').Origin>}
 */
export async function originOfFile(blob, name) {
  const contents = decoded(new Uint8Array(await blob.arrayBuffer()));
  // A byte-order mark may be doubled, and Windows' `copy` appends an end-of-file mark.
  const text = contents
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\x1a', '');
  return { text, file: { name, lineEnd: contents.includes('\r\n') ? '\r\n' : '\n' } };
}
