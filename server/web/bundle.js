// Bundles the viewer, and writes its files as a C++ source that defines viewer_assets().
// Usage: node bundle.js OUTPUT, from a folder that holds node_modules.
import { readFileSync, writeFileSync } from 'node:fs';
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

/** @returns {Promise<Map<string, Uint8Array>>} */
async function viewerFiles() {
  const { outputFiles } = await esbuild.build({
    entryPoints: { main: join(source, 'main.js'), style: join(source, 'styles/index.css') },
    // An alias is looked up in the working folder, whatever the source tree has installed.
    alias: { 'maplibre-gl': 'maplibre-gl', three: 'three' },
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    outdir: 'viewer',
    write: false,
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), file.contents]));
  for (const name of ['index.html', 'icon.svg']) files.set(name, readFileSync(join(source, name)));
  files.set('worker.js', readFileSync(join(packages, 'maplibre-gl/dist/maplibre-gl-worker.mjs')));
  const licences = ['maplibre-gl/LICENSE.txt', 'three/LICENSE'].map(
    (path) => `${path}\n\n${readFileSync(join(packages, path), 'utf8')}`,
  );
  return files.set('licences.txt', Buffer.from(licences.join('\n\n')));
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
