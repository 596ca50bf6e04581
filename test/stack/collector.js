import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen, LOOPBACK } from './ports.js';

/** The fields of a protobuf message: for each field number, its values as bytes or whole numbers. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const fields = Array.from({ length: 20 }, () => []);
  let at = 0;
  const varint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
  const take = (length) => bytes.subarray(at, (at += length));
  const readers = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) };
  while (at < bytes.length) {
    const tag = varint();
    fields[tag >> 3].push(readers[tag & 7]());
  }
  return fields;
}

function attributesOf(pairs) {
  const entries = pairs.map(fieldsOf).map((pair) => {
    const value = fieldsOf(pair[2][0]);
    return [String(pair[1][0]), value[3][0] ?? value[1][0]?.toString()];
  });
  return Object.fromEntries(entries);
}

/** The field numbers are those of OTLP's trace.proto. */
function spansOf(request) {
  return fieldsOf(request)[1]
    .map(fieldsOf)
    .flatMap(({ 1: [resource], 2: scopes }) =>
      scopes
        .flatMap((scope) => fieldsOf(scope)[2].map(fieldsOf))
        .map((span) => ({
          trace: span[1][0].toString('hex'),
          id: span[2][0].toString('hex'),
          parent: span[4][0]?.toString('hex'),
          name: String(span[5][0]),
          attributes: attributesOf(span[9]),
          failed: fieldsOf(span[15][0])[3][0] === 2,
          service: attributesOf(fieldsOf(resource)[1])['service.name'],
        })),
    );
}

/** An OTLP listener. It keeps the spans, and every request as `{ path, headers, bytes }`. */
export async function startCollector() {
  const spans = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    // A process that is killed may leave half a request.
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    requests.push({ path: request.url, headers: request.headers, bytes });
    spans.push(...spansOf(bytes));
    response.end();
  });
  return {
    url: `http://${LOOPBACK}:${await listen(server)}`,
    spans,
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
