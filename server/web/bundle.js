// Bundles the viewer, and writes its files as a C++ source that defines viewer_assets().
// Usage: node bundle.js OUTPUT, from a folder that holds node_modules.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const source = fileURLToPath(new URL('src', import.meta.url));
const packages = resolve('node_modules');
/** @type {typeof import('esbuild')} */
const esbuild = createRequire(resolve('package.json'))('esbuild');

/** @type {Record<string, string>} */
const contentTypes = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
};

/**
 * The licence of each package that has code in the bundle.
 * @param {string[]} inputs the bundle's files
 */
function licences(inputs) {
  const folders = inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const texts = [...new Set(folders)].sort().flatMap((folder) => {
    if (!folder) return [];
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return `${folder.split('node_modules/').pop()}\n\n${readFileSync(join(folder, file), 'utf8')}`;
  });
  return Buffer.from(texts.join('\n\n'));
}

/** @returns {Promise<Map<string, Uint8Array>>} */
async function viewerFiles() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: {
      main: join(source, 'main.js'),
      blocks: join(source, 'blocks/block_view.js'),
      style: join(source, 'styles/index.css'),
    },
    // An alias is looked up in the working folder, whatever the source tree has installed.
    alias: Object.fromEntries(Object.keys(dependencies).map((name) => [name, name])),
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2022',
    outdir: 'viewer',
    write: false,
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), file.contents]));
  for (const name of ['index.html', 'icon.svg']) files.set(name, readFileSync(join(source, name)));
  files.set('worker.js', readFileSync(join(packages, 'maplibre-gl/dist/maplibre-gl-worker.mjs')));
  return files.set('licences.txt', licences(Object.keys(metafile.inputs)));
}

/** @param {[string, Uint8Array]} file */
function initializer([name, bytes]) {
  const gzip = gzipSync(bytes, { level: 9 });
  const text = Array.from(gzip, (byte) => `\\${byte.toString(8)}`).join('');
  return `    {"${name}", "${contentTypes[extname(name)]}", {"${text}", ${gzip.length}}},\n`;
}

writeFileSync(
  process.argv[2],
  `#include "server/web/assets.hpp"

std::span<const knoll::server::Asset> knoll::server::viewer_assets() {
  static constexpr Asset assets[] = {
${[...(await viewerFiles())].map(initializer).join('')}  };
  return assets;
}
`,
);
