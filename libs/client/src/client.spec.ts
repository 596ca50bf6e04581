import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { afterEach, expect, it } from '@jest/globals';
import { Morrow } from './index.js';

let server;
afterEach(() => server.close().closeAllConnections());

const problem =
  (status, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/problem+json', ...headers })
      .end(JSON.stringify({ status, code: `code_${status}`, detail: 'No.' }));
const json = (value) => (response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
const accept = (response, body) => json({ ids: [JSON.parse(body)].flat().map(({ id }) => id) })(response);
const hangUp = (response) => response.destroy();

/** A server that gives these answers in turn, and then accepts events. */
async function scripted(answers, options = {}) {
  const requests = [];
  server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url, body, at: performance.now() });
    (answers.shift() ?? accept)(response, body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/behind`;
  return { requests, morrow: new Morrow({ url, key: 'the-key\n', ...options }) };
}

it('sends the same ids on every try, and waits as long as it is asked to', async () => {
  const { morrow, requests } = await scripted([hangUp, problem(503), problem(429, { 'retry-after': '2' })]);
  const events = [{ type: 'a' }, { type: 'b', id: 0 }, { type: 'c', id: '' }];
  const { ids } = await morrow.send(events);
  expect(ids).toEqual([expect.stringMatching(/^\w{32}$/), 0, expect.stringMatching(/^\w{32}$/)]);
  expect(requests.map(({ body }) => body)).toEqual(Array(4).fill(requests[0].body));
  expect(requests[3].at - requests[2].at).toBeGreaterThanOrEqual(2000);
  expect(events[0]).toEqual({ type: 'a' });
});

it('splits by count and by bytes, in order', async () => {
  const { morrow, requests } = await scripted([]);
  const events = Array.from({ length: 2010 }, (_, id) => ({
    type: 'a',
    id,
    data: id < 2000 ? 1 : 'é'.repeat(120_000),
  }));
  expect((await morrow.send(events)).ids).toEqual(events.map(({ id }) => id));
  expect(requests.map(({ body }) => JSON.parse(body).length)).toEqual([1000, 1000, 4, 4, 2]);
});

it('stops at a refusal, and tells how far it got', async () => {
  const { morrow, requests } = await scripted([accept, problem(422)]);
  const error = await morrow.send(Array(2500).fill({ type: 'a' })).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'SendError', accepted: 1000, cause: { status: 422, code: 'code_422' } });
  expect(error.batch).toEqual(JSON.parse(requests[1].body));
  expect(requests).toHaveLength(2);
});

it('repeats neither what is unsafe to repeat, nor more often than allowed', async () => {
  const { morrow, requests } = await scripted([problem(503), hangUp, hangUp], { retries: 1 });
  await expect(morrow.waits.reschedule('w', { for: '1 day' })).rejects.toMatchObject({ status: 503 });
  await expect(morrow.request('GET /v1/me')).rejects.toMatchObject({ name: 'UnreachableError' });
  expect(requests).toHaveLength(3);
});

it('gives up on a silent server, and when the caller does', async () => {
  const stop = new AbortController();
  const { morrow } = await scripted([() => stop.abort('enough'), () => {}], { retries: 0, timeoutMs: 1500 });
  await expect(morrow.send({ type: 'a' }, { signal: stop.signal })).rejects.toBe('enough');
  await expect(morrow.request('GET /v1/me')).rejects.toThrow('did not answer within 1.5 s');
});

it.each([200, 302])('does not take a page with status %d for an acceptance', async (status) => {
  const page = (response) => response.writeHead(status, { 'content-type': 'text/html', location: '/login' }).end('<p>');
  const { morrow, requests } = await scripted([page]);
  await expect(morrow.send({ type: 'a' })).rejects.toMatchObject({ cause: { code: 'unexpected_answer' } });
  expect(requests).toHaveLength(1);
});

it('follows a bulk operation to its end', async () => {
  const { morrow, requests } = await scripted([json({ count: 500, next: 'c1' }), json({ count: 7, next: null })]);
  expect(await morrow.waits.cancelAll({ workflow: 'w' })).toBe(507);
  expect(requests.map(({ body }) => JSON.parse(body))).toEqual([{ workflow: 'w' }, { workflow: 'w', cursor: 'c1' }]);
});

it('keeps a parameter within its segment, and the key out of what is printed', async () => {
  const { morrow, requests } = await scripted([json({})]);
  await morrow.cancelLater('a/../b?c#d');
  for (const key of ['', '.', '..']) await expect(morrow.cancelLater(key)).rejects.toThrow('The key cannot be');
  expect(requests.map(({ url }) => url)).toEqual(['/behind/v1/later/a%2F..%2Fb%3Fc%23d']);
  expect(inspect(morrow, { depth: 9 })).not.toContain('the-key');
});
