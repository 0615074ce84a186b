// World files going in and out. A file opens as it is written, faults and all.
import { el } from '../dom.js';
import { originOfFile } from '../draft/decoding.js';
import { toast } from '../messages.js';
import { download, fileStem } from './files.js';

/** Far more than a server accepts, and little enough for the page to hold. */
const largestMegabytes = 8;

/** @param {File} file */
async function read(file) {
  if (file.size > largestMegabytes * 2 ** 20) throw new Error(`it is over ${largestMegabytes} MB`);
  return originOfFile(file, file.name);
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
    read(file).then(
      (origin) => draft.open(origin),
      (error) => toast(`${file.name} did not open: ${error.message}`),
    );
  };
  input.click();
}

/** @param {import('../draft/draft.js').Draft} draft */
export function worldFileName({ json, origin: { file } }) {
  return file?.name ?? `${fileStem(String(json.value(['title']) ?? ''))}.json`;
}

/**
 * Saves the draft as it stands, under the name and with the line ends that it came with.
 * @param {import('../draft/draft.js').Draft} draft
 */
export function saveWorldFile(draft) {
  const contents = draft.text.replaceAll('\n', draft.origin.file?.lineEnd ?? '\n');
  download(new Blob([contents], { type: 'application/json' }), worldFileName(draft));
}
