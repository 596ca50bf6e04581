import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Transform } from 'node:stream';
import { listen, LOOPBACK } from './ports.js';

/**
 * Stands where a NAT or a load balancer would, before the loopback port in its `target`.
 *
 * - After `silence()` the connections of that moment take all that is sent and pass nothing on, not even a close, while new
 *   ones work.
 * - `reset()` closes them.
 * - While `hold` is set, each piece of data, and each close, waits for the promise that it gives.
 */
export async function startTcpProxy(target, port = 0) {
  const sockets = new Set();
  const passing = new Map();
  const options = { allowHalfOpen: true, noDelay: true };
  const whenLetGo = (pass) => (proxy.hold ? void proxy.hold().then(pass) : pass());
  const server = createServer(options, (client) => {
    const upstream = connect({ ...options, host: LOOPBACK, port: proxy.target });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      const gate = new Transform({
        transform: (data, _encoding, done) => whenLetGo(() => done(null, data)),
        flush: (done) => whenLetGo(() => done()),
      });
      sockets.add(from);
      passing.set(from, gate);
      from.pipe(gate).pipe(to);
      from.on('error', () => passing.has(from) && whenLetGo(() => to.destroy()));
      from.on('close', () => {
        sockets.delete(from);
        passing.delete(from);
      });
    }
  });
  const proxy = {
    target,
    port: await listen(server, port),
    hold: undefined,
    silence() {
      for (const gate of passing.values()) gate.unpipe().resume();
      passing.clear();
    },
    reset() {
      for (const socket of sockets) socket.destroy();
    },
    async close() {
      proxy.reset();
      await once(server.close(), 'close');
    },
  };
  return proxy;
}
