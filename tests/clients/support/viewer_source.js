// The viewer's modules that need no page, loaded into Node.js.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { program, root } from './knoll.js';

/** The exports of files under server/web/src, bundled with the packages that the build took. */
export async function importViewer(...files) {
  const folders = [`${dirname(program)}/server/web`, `${root}server/web`];
  const folder = folders.find((path) => existsSync(`${path}/node_modules`));
  if (!folder) throw new Error("The viewer's packages are missing; build knoll first");
  const { outputFiles } = await createRequire(`${folder}/`)('esbuild').build({
    stdin: {
      contents: files.map((file) => `export * from './${file}';`).join('\n'),
      resolveDir: `${root}server/web/src`,
    },
    nodePaths: [`${folder}/node_modules`],
    bundle: true,
    format: 'esm',
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
