// A folder of files for a test.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';

/** It lasts until the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(`${tmpdir()}/knoll-`);
  process.on('exit', () => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files))
    writeFileSync(`${folder}/${name}`, contents);
  return folder;
}
