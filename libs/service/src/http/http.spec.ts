import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { jest } from '@jest/globals';
import { Body, Controller, Get, Module, Param, Post, Query } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { LIMITS } from '@morrow/contracts';
import { TransientError } from '@morrow/database';
import { Overloaded, Unavailable } from '@morrow/messaging';
import { z } from 'zod';
import { until } from '../../../../test/stack/until.js';
import {
  Accepts,
  Allow,
  Caller,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  RawBody,
  Returns,
  toPage,
} from '../index.js';
import { startTestService, TEST_KEY, type TestService } from '../service.fixture.js';

const thingSchema = z.strictObject({ parts: z.array(z.object({ name: keyText })) }).meta({ id: 'Thing' });
const FAULTS = { overloaded: Overloaded, broker: Unavailable, database: TransientError, bug: TypeError };

@Controller('v1')
class SampleController {
  @Get('viewer') @Allow('viewer') viewer(@Caller() caller: object) {
    return caller;
  }
  @Get('producer') @Allow('producer') producer() {}
  @Get('scheduler') @Allow('scheduler') scheduler() {}
  @Get('operator') @Allow('operator') operator() {}
  @Get('admin') @Allow('admin') admin() {}
  @Get('any') @Allow('any') any() {}
  @Get('root') @Allow('root') root() {}
  @Get('forgotten') forgotten() {}

  @Post('plain') @Allow('admin') plain() {}
  @Post('echo') @Allow('admin') @Returns(z.unknown()) echo(@Body({ schema: z.unknown() }) body: unknown) {
    return { body };
  }
  @Post('things') @Allow('admin') @Returns(thingSchema, 201) add(@Body({ schema: thingSchema }) thing: object) {
    return thing;
  }
  @Post('bytes') @Allow('admin') @Accepts(thingSchema, 'application/yaml') @Returns(z.unknown()) bytes(
    @RawBody() body: Buffer,
  ) {
    return { length: body.length };
  }
  @Get('things/:id') @Allow('admin') one(@Param('id') id: string) {
    return { id };
  }
  @Get('numbers') @Allow('admin') @Returns(pageOf(z.int())) list(
    @Query({ schema: pageQuery }) query: z.output<typeof pageQuery>,
  ) {
    const after = decodeCursor(query.cursor, z.int()) ?? 0;
    return toPage([1, 2, 3, 4].slice(after, after + query.limit + 1), query.limit, (n) => n);
  }
  @Get('faults/:kind') @Allow('admin') fail(@Param('kind') kind: 'bug') {
    throw new FAULTS[kind]('private detail');
  }
}

@Module({ controllers: [SampleController] })
class SampleModule {}

let service: TestService;
let url: string;
beforeAll(async () => {
  service = await startTestService([SampleModule], { MORROW_LOG_LEVEL: 'silent' });
  url = await service.listen();
});
afterAll(() => service.close());
afterEach(() => jest.restoreAllMocks());

function open(path: string, headers = {}) {
  const outgoing = request(url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${TEST_KEY}`, ...headers },
  });
  const answer = once(outgoing, 'response').then(async ([incoming]) => JSON.parse(await text(incoming)));
  return { outgoing, answer };
}

describe('what a route does not read', () => {
  it('is refused in the body of a GET', async () => {
    const headers = { authorization: `Bearer ${TEST_KEY}`, 'content-length': 11 };
    const [incoming] = await once(request(`${url}/v1/numbers`, { headers }).end('{"limit":1}'), 'response');
    expect(JSON.parse(await text(incoming))).toMatchObject({ errors: [{ path: 'limit', code: 'unknown_key' }] });
  });

  it.each([
    [undefined, 201],
    ['{}', 201],
    ['null', 201],
    ['[1]', 422],
    ['{"dryRun":null}', 422],
    ['dryRun=true', 400],
  ])('may be empty and nothing else: %s is answered %i', async (body, status) => {
    expect((await service.call('POST', '/v1/plain?', body)).status).toBe(status);
  });
});

describe('access', () => {
  it.each([
    ['viewer', false, ['viewer']],
    ['producer', false, ['producer']],
    ['scheduler', false, ['producer', 'scheduler']],
    ['operator', false, ['viewer', 'operator']],
    ['admin', false, ['viewer', 'producer', 'scheduler', 'operator', 'admin']],
    ['admin', true, ['viewer', 'producer', 'scheduler', 'operator', 'admin', 'root']],
  ] as const)('opens to the role %s (root: %s) only %j', async (role, root, allowed) => {
    jest.spyOn(service.get(Catalog), 'authenticate').mockResolvedValue({ workspace: 'default', role, root });
    for (const route of ['viewer', 'producer', 'scheduler', 'operator', 'admin', 'root', 'any', 'forgotten']) {
      const { status } = await service.call('GET', `/v1/${route}`);
      expect([route, status]).toEqual([route, [...allowed, 'any'].includes(route) ? 200 : 403]);
    }
  });

  it('hands the caller to the route', async () => {
    const { body } = await service.call('GET', '/v1/viewer', undefined, { authorization: `bearer  ${TEST_KEY}` });
    expect(body).toMatchObject({ workspace: 'default', role: 'admin', root: true });
  });

  it.each(['', 'Bearer', 'Bearer wrong', `Basic ${TEST_KEY}`])(
    'answers "%s" with 401 before the body has come',
    async (authorization) => {
      const { outgoing, answer } = open('/v1/echo', { authorization, 'content-length': 100 });
      outgoing.write('{');
      expect(await answer).toMatchObject({ status: 401, code: 'unauthorized' });
      outgoing.destroy();
    },
  );
});

describe('bodies', () => {
  it.each(['application/json', 'application/x-www-form-urlencoded', 'text/plain'])(
    'reads JSON sent as %s without loss',
    async (type) => {
      const json = '{"id":9223372036854775807,"__proto__":{"a":1},"constructor":"\\u0000\\ud800"}';
      expect((await service.call('POST', '/v1/echo', `\ufeff${json}\r\n`, { 'content-type': type })).text).toBe(
        `{"body":${json}}`,
      );
    },
  );

  it.each([undefined, '', '\n'])('takes %j as no body', async (body) => {
    expect(await service.call('POST', '/v1/echo', body)).toMatchObject({ status: 200, text: '{}' });
  });

  it.each([0, LIMITS.requestBytes])('hands over %d raw bytes', async (length) => {
    expect((await service.call('POST', '/v1/bytes', Buffer.alloc(length, 255))).body).toEqual({ length });
  });

  it('names each path that is wrong', async () => {
    const { status, body } = await service.call('POST', '/v1/things', {
      parts: [{ name: 'a' }, { name: '\0' }],
      prats: 1,
    });
    expect(status).toBe(422);
    expect(body.errors).toMatchObject([{ path: 'parts[1].name' }, { path: 'prats', code: 'unknown_key' }]);
  });

  it('refuses a body with no stated length once it passes the limit', async () => {
    const { outgoing, answer } = open('/v1/bytes');
    outgoing.write(Buffer.alloc(LIMITS.requestBytes));
    outgoing.end('x');
    expect(await answer).toMatchObject({ status: 413, detail: expect.stringContaining('5 MiB') });
  });

  it('bounds the bytes in flight, and frees those of requests that are dropped', async () => {
    const body = Buffer.alloc(LIMITS.requestBytes);
    const unfinished = Array.from({ length: 12 }, () => open('/v1/bytes'));
    await Promise.all(unfinished.map(({ outgoing }) => new Promise((resolve) => outgoing.write(body, resolve))));
    await until('a refusal', async () => (await service.call('POST', '/v1/bytes', body)).status === 429);
    for (const { outgoing } of unfinished) outgoing.destroy();
    await Promise.allSettled(unfinished.map(({ answer }) => answer));
    await until('room again', async () => (await service.call('POST', '/v1/bytes', body)).status === 200);
    for (let n = 0; n < 14; n++) expect((await service.call('POST', '/v1/bytes', body)).status).toBe(200);
  });
});

describe('problems', () => {
  it.each([
    ['an unknown route', 'GET', '/v1/nothing', undefined, 404, 'no_route'],
    ['broken JSON', 'POST', '/v1/echo', '{"a":', 400, 'bad_json'],
    ['bytes that are not UTF-8', 'POST', '/v1/echo', Buffer.from([34, 233, 34]), 400, 'bad_encoding'],
    [
      'deep nesting',
      'POST',
      '/v1/echo',
      '['.repeat(100_000) + '12345678901234567890' + ']'.repeat(100_000),
      422,
      'too_deep',
    ],
    ['a large body', 'POST', '/v1/echo', ' '.repeat(LIMITS.requestBytes + 1), 413, 'too_large'],
    ['a missing body', 'POST', '/v1/things', undefined, 422, 'invalid'],
    ['a bare % in a path', 'GET', '/v1/things/100%', undefined, 400, 'bad_url'],
    ['a bare % in a query', 'GET', '/v1/numbers?cursor=100%', undefined, 400, 'bad_url'],
    ['NUL in a path', 'GET', '/v1/things/a%00', undefined, 400, 'bad_url'],
    ['NUL in a query', 'GET', '/v1/numbers?cursor=%00', undefined, 400, 'bad_url'],
    ['a long path', 'GET', `/v1/things/${'x'.repeat(2000)}`, undefined, 414, 'too_large'],
    ['a made-up cursor', 'GET', '/v1/numbers?cursor=abc', undefined, 422, 'invalid'],
    ['a misspelt filter', 'GET', '/v1/numbers?limt=1', undefined, 422, 'invalid'],
    ['overload', 'GET', '/v1/faults/overloaded', undefined, 429, 'overloaded'],
    ['a broker outage', 'GET', '/v1/faults/broker', undefined, 503, 'unavailable'],
    ['a database outage', 'GET', '/v1/faults/database', undefined, 503, 'unavailable'],
    ['a bug', 'GET', '/v1/faults/bug', undefined, 500, 'internal'],
  ])('answers %s', async (_, method, path, body, status, code) => {
    const answer = await service.call(method, path, body);
    expect(answer).toMatchObject({ status, body: { status, code, title: expect.any(String) } });
    expect(answer.text).not.toContain('private detail');
    expect(answer.headers['content-type']).toMatch(/^application\/problem\+json/);
    expect(answer.headers['x-content-type-options']).toBe('nosniff');
    expect(answer.headers['retry-after']).toBe([429, 503].includes(status) ? '1' : undefined);
  });

  it.each([
    [{ filler: 'x'.repeat(20_000) }, 431],
    [{ 'content-type': 'json' }, 415],
    [{ 'content-encoding': 'br' }, 415],
  ])('answers headers that cannot be served (%#)', async (headers, status) => {
    const { outgoing, answer } = open('/v1/echo', headers);
    outgoing.end('{}');
    expect(await answer).toMatchObject({ status, code: expect.any(String) });
  });
});

it.each(['x'.repeat(1000), '😀'.repeat(256), 'a/b?c%00'])('takes a path parameter as it was meant (%#)', async (id) => {
  expect((await service.call('GET', `/v1/things/${encodeURIComponent(id)}`)).body).toEqual({ id });
});

it('pages to the end with no empty last page', async () => {
  const first = (await service.call('GET', '/v1/numbers?limit=2')).body;
  expect(first.items).toEqual([1, 2]);
  expect((await service.call('GET', `/v1/numbers?limit=2&cursor=${first.next}`)).body).toEqual({
    items: [3, 4],
    next: null,
  });
});

describe('without a key', () => {
  const get = (path: string) => service.call('GET', path, undefined, { authorization: '' });

  it('serves health and metrics', async () => {
    expect([(await get('/health/live')).status, (await get('/health/ready')).status]).toEqual([200, 200]);
    expect((await get('/metrics')).text).toMatch(/^morrow_outbox_age_seconds 0$[^]*^process_cpu_seconds_total /m);
  });

  it('documents roles, bodies, queries, answers and problems', async () => {
    const { paths, components } = (await get('/openapi.json')).body;
    const thing = { schema: { $ref: '#/components/schemas/Thing' } };
    expect(paths['/v1/things'].post).toMatchObject({
      'x-role': 'admin',
      requestBody: { content: { 'application/json': thing } },
      responses: {
        201: { content: { 'application/json': thing } },
        default: { content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } } },
      },
    });
    expect(paths['/v1/bytes'].post.requestBody.content).toEqual({ 'application/yaml': thing });
    expect(paths['/v1/numbers'].get.parameters).toMatchObject([{ name: 'limit' }, { name: 'cursor' }]);
    expect(Object.keys(components.schemas)).toEqual(expect.arrayContaining(['Thing', 'Problem', 'FieldError']));
  });

  it('serves a page whose every file comes from this server', async () => {
    const page = await get('/docs');
    expect(page.headers['content-security-policy']).toContain("default-src 'self'");
    const files = [...page.text.matchAll(/(?:src|href)="(?!data:)(.+?)"/g)].map((match) => match[1]);
    expect(await Promise.all(files.map(async (file) => (await get(file)).status))).toEqual([200, 200, 200]);
    expect((await get('/docs/package.json')).status).toBe(404);
  });
});
