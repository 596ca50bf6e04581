import { once } from 'node:events';
import { createServer } from 'node:http';
import { listen, LOOPBACK } from './ports.js';
import { until } from './until.js';

/**
 * Records webhooks as `{ at, method, path, headers, id, text, body }`.
 * `answer(hit)` gives a status or `{ status, headers, body }`, and may take its time.
 */
export async function startReceiver(answer = () => 200) {
  const hits = [];
  const server = createServer({ keepAliveTimeout: 72_000 }, (request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', async () => {
      const { method, url: path, headers } = request;
      const text = Buffer.concat(chunks).toString();
      const body = text && headers['content-type']?.includes('json') ? JSON.parse(text) : text;
      const hit = { at: Date.now(), method, path, headers, id: headers['webhook-id'], text, body };
      hits.push(hit);
      const given = await answer(hit);
      const reply = typeof given === 'number' ? { status: given } : given;
      response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    });
  });
  const url = `http://${LOOPBACK}:${await listen(server)}`;
  const hitsAt = (path) => hits.filter((hit) => hit.path === path);
  return {
    url,
    hits,
    hitsAt,
    /** Resolves with the hits at a path once there are `count` of them. */
    untilHits: (path, count = 1) =>
      until(`${count} webhooks at ${path}`, () => hitsAt(path).length >= count && hitsAt(path)),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
