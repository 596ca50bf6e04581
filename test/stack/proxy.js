import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { pipeline } from 'node:stream';
import { listen, LOOPBACK } from './ports.js';
import { ownerOf } from './routes.js';

/**
 * Stands where an ingress would. `portsOf(service)` gives the ports of its replicas, which are taken in turn. With a
 * certificate it serves TLS, and as nginx does by default it tells Morrow nothing of the address that was asked for.
 */
export async function startProxy(portsOf, { port = 0, certificate } = {}) {
  const agent = new Agent({ keepAlive: true, timeout: 60_000 });
  let turn = 0;
  const options = { keepAliveTimeout: 72_000, cert: certificate?.cert, key: certificate?.key };
  const server = (certificate ? createTlsServer : createServer)(options, (incoming, outgoing) => {
    const { method, url: path } = incoming;
    const headers = { ...incoming.headers, ...(certificate && { host: 'morrow.internal' }) };
    const service = ownerOf(path);
    function refuse() {
      if (outgoing.headersSent) return outgoing.destroy();
      incoming.resume();
      outgoing.writeHead(502, { 'content-type': 'application/problem+json' });
      outgoing.end(JSON.stringify({ status: 502, code: 'bad_gateway', detail: `No ${service} process answered.` }));
    }
    const ports = portsOf(service);
    if (!ports.length) return refuse();
    const upstream = request({ host: LOOPBACK, port: ports[turn++ % ports.length], method, path, headers, agent });
    upstream.on('error', refuse).on('response', (answer) => {
      pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers), () => {});
    });
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
    incoming.pipe(upstream);
  });
  const url = `${certificate ? 'https' : 'http'}://${LOOPBACK}:${await listen(server, port)}`;
  async function close() {
    agent.destroy();
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { url, close };
}
