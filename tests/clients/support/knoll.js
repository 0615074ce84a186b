// The real server, on a free port.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const program = process.env.KNOLL_PROGRAM ?? `${root}build/knoll`;

export async function startKnoll(...flags) {
  const child = spawn(program, ['serve', '--port', '0', ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const url = await new Promise((resolve, reject) => {
    let output = '';
    child.stdout.on('data', (text) => {
      const found = /(http:\/\/[\w.]+:\d+)\D/.exec((output += text));
      if (found) resolve(found[1]);
    });
    child.on('error', reject).on('exit', () => reject(new Error(`knoll ended: ${output}`)));
  });

  async function get(path, options) {
    const response = await fetch(url + path, options);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  }

  return {
    url,
    json: async (path, options) => (await get(path, options)).json(),
    bytes: async (path) => new Uint8Array(await (await get(path)).arrayBuffer()),
    async height(world, query) {
      return (await this.json(`/worlds/${world}/height?${new URLSearchParams(query)}`)).height;
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}

/** Runs commands as a user would paste them, with knoll on the PATH, and gives their output. */
export async function shell(script, cwd) {
  const PATH = `${dirname(program)}:${process.env.PATH}`;
  const env = { ...process.env, PATH, no_proxy: '127.0.0.1' };
  return (await promisify(execFile)('sh', ['-ec', script], { cwd, env, timeout: 120_000 })).stdout;
}

export const circumference = 2 * Math.PI * 6378137;

/** The footprint of a 256-pixel tile. */
export function pixelAt(zoom) {
  return circumference / 256 / 2 ** zoom;
}
