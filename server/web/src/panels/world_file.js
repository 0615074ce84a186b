// World files going in and out. A file opens as it is written, faults and all.
import { el } from '../dom.js';
import { toast } from '../messages.js';
import { download, fileStem } from './files.js';

/** Far more than a server accepts, and little enough for the page to hold. */
const largestMegabytes = 8;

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
 * @param {File} file
 * @returns {Promise<import('../draft/draft.js').Origin>}
 */
async function originOfFile(file) {
  if (file.size > largestMegabytes * 2 ** 20) throw new Error(`it is over ${largestMegabytes} MB`);
  const contents = decoded(new Uint8Array(await file.arrayBuffer()));
  // A byte-order mark may be doubled, and Windows' `copy` appends an end-of-file mark.
  const text = contents
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\x1a', '');
  return { text, file: { name: file.name, lineEnd: contents.includes('\r\n') ? '\r\n' : '\n' } };
}

/**
 * Asks for a world file, and opens it.
 * @param {import('../draft/draft.js').Draft} draft
 */
export function chooseWorldFile(draft) {
  const input = el('input', { type: 'file', accept: '.json,.jsonc,application/json' });
  input.onchange = () => {
    const file = input.files?.[0];
    if (!file) return;
    originOfFile(file).then(
      (origin) => draft.open(origin),
      (error) => toast(`${file.name} did not open: ${error.message}`),
    );
  };
  input.click();
}

/**
 * Saves the draft as it stands, under the name and with the line ends that it came with.
 * @param {import('../draft/draft.js').Draft} draft
 */
export function saveWorldFile({ text, json, origin: { file } }) {
  const name = file?.name ?? `${fileStem(String(json.value(['title']) ?? ''))}.json`;
  const contents = text.replaceAll('\n', file?.lineEnd ?? '\n');
  download(new Blob([contents], { type: 'application/json' }), name);
}
