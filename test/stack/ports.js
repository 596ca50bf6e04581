import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';
const given = new Set();

/** Below the range of outgoing connections, so that none takes the port while its server is being restarted. */
export async function freePort() {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (given.has(port)) continue;
    given.add(port);
    const probe = createServer();
    try {
      await listen(probe, port);
    } catch (error) {
      if (error.code === 'EADDRINUSE') continue;
      throw error;
    }
    await once(probe.close(), 'close');
    return port;
  }
}

/** Resolves with the port. */
export async function listen(server, port = 0) {
  await once(server.listen({ port, host: LOOPBACK, backlog: 4096 }), 'listening');
  return server.address().port;
}
