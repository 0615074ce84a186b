// The network between a browser and knoll: a proxy under a path prefix, which a test can stall,
// cut and restore.
import { once } from 'node:events';
import { createServer, request } from 'node:http';

const prefix = '/terrain';

export async function startNetwork(target) {
  let held;
  let failing;
  const network = {
    /** The method and path of each request that has arrived. */
    log: [],
    /** Keeps each POST waiting until release(). */
    hold: () => (held ??= []),
    release() {
      for (const forward of held ?? []) forward();
      held = undefined;
    },
    /** Drops the connection of each request whose path matches, or answers it with a status. */
    cut: (pattern = /./, status = undefined) => (failing = { pattern, status }),
    restore: () => (failing = undefined),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };

  const server = createServer((incoming, reply) => {
    if (!incoming.url.startsWith(`${prefix}/`)) return reply.writeHead(404).end();
    const { method, headers } = incoming;
    const path = incoming.url.slice(prefix.length);
    network.log.push(`${method} ${path}`);
    const forward = () => {
      if (failing?.pattern.test(path)) {
        return failing.status ? reply.writeHead(failing.status).end() : reply.destroy();
      }
      const outgoing = request(target + path, { method, headers }, (answer) =>
        answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
      );
      reply.on('close', () => reply.writableEnded || outgoing.destroy());
      incoming.pipe(outgoing.on('error', () => reply.destroy()));
    };
    if (held && method === 'POST') held.push(forward);
    else forward();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(network, { url: `http://127.0.0.1:${server.address().port}${prefix}/` });
}
