import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { listen, LOOPBACK } from '../../../../test/stack/ports.js';
import { gate, startExecutor, startReceiver, times, until, webhook, type TestExecutor } from '../executor.fixture.js';
import { Connections } from './connections.js';
import { Dialer } from './dialer.js';
import { EgressPolicy } from './egress.js';
import { OAuthLogin } from './oauth.login.js';

const CLIENT = { clientId: 'my client', clientSecret: 'hush+hush/&é' };
const ENCODED = `Basic ${btoa('my%20client:hush%2Bhush%2F%26%C3%A9')}`;
const RAW = `Basic ${Buffer.from('my client:hush+hush/&é').toString('base64')}`;

let executor: TestExecutor;
let server;
const routes = new Map();
beforeAll(async () => {
  server = await startReceiver((hit) => routes.get(hit.path)(hit));
  executor = await startExecutor();
});
afterAll(() => Promise.all([executor.close(), server.close()]));

const json = (status: number, body: object, headers = {}) => ({ status, headers, body: JSON.stringify(body) });
const token = (n: number, more = {}) => json(200, { access_token: `hush-token-${n}`, expires_in: 3600, ...more });
const bearer = (n: number) => `Bearer hush-token-${n}`;

/** A login of its own, with its token URL and an API. `issue` is told how many requests it has had. */
async function provider({ issue = (n: number) => token(n), answer = () => 200, more = {} } = {}) {
  const secret = `LOGIN${routes.size}`;
  const [asked, calls] = ['token', 'api'].map((path) => () => server.hitsAt(`/${secret}/${path}`));
  routes.set(`/${secret}/token`, (hit) => issue(asked().length, hit)).set(`/${secret}/api`, answer);
  const oauth2 = { tokenUrl: `${server.url}/${secret}/token`, ...CLIENT, ...more };
  const save = () => executor.saveSecret(secret, { oauth2 });
  await save();
  const attempt = (request = {}) => webhook(`${server.url}/${secret}/api`, { auth: { secret }, ...request });
  return {
    ...{ secret, oauth2, save, asked, calls },
    call: (request = {}) => executor.outcomeOf(attempt(request)),
    async callMany(count: number) {
      const attempts = times(count, () => attempt());
      await executor.admit(attempts);
      return [...new Set((await executor.outcomes(attempts)).map(({ status, code }) => status ?? code))];
    },
    sent: () => calls().map(({ headers }) => headers.authorization),
  };
}

describe('a token', () => {
  it('is fetched once for a thousand calls, and once more when a thousand are refused', async () => {
    let good = 1;
    const api = await provider({
      answer: ({ headers }) => (headers.authorization === bearer(good) ? 200 : 401),
      more: { scope: 'read write', audience: 'https://api.example' },
    });
    expect(await api.callMany(1000)).toEqual([200]);
    expect(api.asked()).toMatchObject([
      {
        text: 'grant_type=client_credentials&scope=read+write&audience=https%3A%2F%2Fapi.example',
        headers: { authorization: ENCODED },
      },
    ]);
    expect(api.asked()[0].headers['webhook-signature']).toBeUndefined();
    good = 2;
    expect(await api.callMany(1000)).toEqual([200]);
    expect(api.asked()).toHaveLength(2);
    expect(new Set(api.calls().map(({ id }) => id)).size).toBe(2000);
  });

  it('is not replaced again and again for an API that refuses every one', async () => {
    const api = await provider({ answer: () => 401 });
    expect(await api.call()).toMatchObject({ status: 401 });
    expect(await api.call()).toMatchObject({ status: 401 });
    expect(api.sent()).toEqual([1, 2, 2].map(bearer));
    expect(api.calls()[1].id).toBe(api.calls()[0].id);
  });

  it('is replaced each time that one which worked is refused, a second apart', async () => {
    let good = 2;
    const api = await provider({ answer: ({ headers }) => (headers.authorization === bearer(good) ? 200 : 401) });
    expect(await api.call()).toMatchObject({ status: 200 });
    good = 3;
    expect(await api.call()).toMatchObject({ status: 200 });
    expect(api.asked()[2].at - api.calls()[0].at).toBeGreaterThan(950);
  });

  it.each([['3600'], [undefined], [null], [0], ['soon']])('with expires_in %j is shared', async (life) => {
    const api = await provider({ issue: (n) => token(n, { expires_in: life }) });
    await api.call();
    await api.call();
    expect(api.sent()).toEqual([1, 1].map(bearer));
  });

  it.each([['1'], [0.001]])('with expires_in %j serves who waited for it, and is then renewed', async (life) => {
    const api = await provider({ issue: (n) => token(n, { expires_in: life }) });
    expect(await api.call()).toMatchObject({ status: 200 });
    await until('half its life is over', () => Date.now() > api.asked()[0].at + 500);
    await api.call();
    expect(api.sent()).toEqual([1, 2].map(bearer));
  });

  it('outlasts other changes to the workspace, and not one to its secret', async () => {
    const api = await provider();
    await api.call();
    await executor.saveSecret('OTHER', 'another value');
    await api.call();
    await api.save();
    await api.call();
    expect(api.sent()).toEqual([1, 1, 2].map(bearer));
  });

  it.each([
    [
      'in the form',
      2,
      ({ headers, text }) =>
        !headers.authorization && new URLSearchParams(text).get('client_secret') === CLIENT.clientSecret,
    ],
    ['in the header, not encoded', 3, ({ headers }) => headers.authorization === RAW],
  ])('comes from an issuer that wants the secret %s, which is remembered', async (_, tries, fits) => {
    const api = await provider({
      issue: (n, hit) => (fits(hit) ? token(n) : json(401, { error: 'invalid_client' })),
      answer: ({ headers }) => (headers.authorization === bearer(tries) ? 401 : 200),
    });
    expect(await api.call()).toMatchObject({ status: 200 });
    expect(api.sent()).toEqual([tries, tries + 1].map(bearer));
  });

  it('is masked in every answer from its host, as is the one before it', async () => {
    const api = await provider({
      answer: ({ headers: { authorization = '' } }) =>
        json(authorization === bearer(1) ? 401 : 200, { seen: api.sent(), CLIENT }, { 'x-echo': authorization }),
    });
    const outcome = await api.call();
    expect(outcome.headers['x-echo']).toBe('Bearer ***');
    expect(JSON.parse(outcome.body).seen).toEqual(['Bearer ***', 'Bearer ***']);
    expect(JSON.stringify([outcome, await api.call({ auth: undefined })])).not.toContain('hush');
  });
});

describe('a token URL', () => {
  it.each([
    [
      json(401, { error: 'invalid_client', error_description: `Not\n${CLIENT.clientSecret} or ${ENCODED}.` }),
      false,
      3,
      '401 invalid_client: Not *** or ***.',
    ],
    [json(400, { error: 'invalid_scope' }), false, 1, '400 invalid_scope.'],
    [{ status: 404, body: '<html>hush' }, false, 1, '404.'],
    [json(200, { id_token: 'hush' }), false, 1, '200 without a usable access_token.'],
    [json(200, { access_token: 'hush\r\na: b' }), false, 1, '200 without a usable access_token.'],
    [json(307, {}, { location: '/moved' }), false, 1, '307 (a redirect, which is not followed).'],
    [json(400, { error: 'temporarily_unavailable' }), true, 1, '400 temporarily_unavailable.'],
    [json(429, {}), true, 1, '429.'],
    [{ status: 503 }, true, 1, '503.'],
  ])('fails the attempt with the cause (%#)', async (answer, retryable, requests, said) => {
    const api = await provider({ issue: () => answer });
    const message = `The secret ${api.secret} got no token from ${new URL(server.url).host}: it answered ${said}`;
    expect(await api.call()).toEqual({ kind: 'error', code: 'login_failed', message, retryable });
    expect([api.asked().length, api.calls().length]).toEqual([requests, 0]);
  });

  it.each([
    [{}, 1000],
    [{ 'retry-after': '2' }, 2000],
  ])('is left alone for a while after a failure with %j', async (headers, pauseMs) => {
    const api = await provider({ issue: (n) => (n === 1 ? json(503, {}, headers) : token(n)) });
    await until('a call succeeds', async () => (await api.callMany(20)).includes(200));
    const [failed, ...later] = api.asked();
    expect(later).toHaveLength(1);
    expect(later[0].at - failed.at).toBeGreaterThanOrEqual(pauseMs);
  });

  it("counts against the attempt's time-out, and its token serves the next", async () => {
    const slow = gate();
    const api = await provider({ issue: (n) => slow.answer.then(() => token(n)) });
    const message = expect.stringContaining('within the attempt');
    expect(await api.call({ timeoutMs: 100 })).toMatchObject({ code: 'login_failed', retryable: true, message });
    slow.open();
    await api.call();
    expect(api.sent()).toEqual([bearer(1)]);
  });

  async function tokenBy(dialer: Dialer, oauth2) {
    const connections = new Connections(dialer);
    const outcome = await new OAuthLogin('A', oauth2, connections).call(60_000, async (output) => ({
      kind: 'done',
      output,
    }));
    connections.destroyAll();
    return outcome;
  }

  it('is under the egress rules', async () => {
    const api = await provider();
    expect(await tokenBy(new Dialer(new EgressPolicy([])), api.oauth2)).toMatchObject({
      code: 'egress_refused',
      retryable: false,
      message: expect.stringContaining('MORROW_EGRESS_ALLOW'),
    });
    expect(api.asked()).toEqual([]);
  });

  it('is reached through the proxy, and is tried again if it cannot be reached', async () => {
    const api = await provider();
    const { host, port } = new URL(server.url);
    const tunnels: string[] = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      if (tunnels.push(url) > 1) return socket.end('HTTP/1.1 502 No\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(port), LOOPBACK), socket, () => {});
    });
    const proxies = { http: `http://${LOOPBACK}:${await listen(proxy)}`, except: [] };
    const ask = () => tokenBy(new Dialer(new EgressPolicy([LOOPBACK]), proxies), api.oauth2);
    const outcomes = [await ask(), await ask()];
    proxy.close();
    expect(outcomes).toMatchObject([{ output: 'hush-token-1' }, { code: 'login_failed', retryable: true }]);
    expect(tunnels).toEqual([host, host]);
  });
});

it.each([
  [{ username: 'zoë', password: 'p:ä ss' }, 'Xavier *** zoë:***'],
  [{ username: 'sk_live_hush', password: '' }, 'Xavier *** ***:'],
  [{ username: 'sk_live_hush', password: 'X' }, 'Xavier *** ***:X'],
])('sends the Basic login %j, and masks its echo', async (basic, body) => {
  const pair = `${basic.username}:${basic.password}`;
  const api = await provider({
    answer: ({ headers }) => ({ status: 401, body: `Xavier ${headers.authorization} ${pair}` }),
  });
  await executor.saveSecret(api.secret, { basic });
  expect(await api.call()).toMatchObject({ status: 401, body });
  expect(api.sent()).toEqual([`Basic ${Buffer.from(pair).toString('base64')}`]);
});

it('sends no secret as what it is not, nor where it may not go', async () => {
  const api = await provider();
  await executor.saveSecret('BASIC', { basic: { username: 'a', password: 'b' } });
  await executor.saveSecret('VALUE', JSON.stringify(api.oauth2));
  await executor.saveSecret('VERIFIES', `${server.url}/${api.secret}/api`, []);
  await executor.saveSecret('ELSEWHERE', { oauth2: api.oauth2 }, ['api.example.com']);
  const asValue = (secret: string) => [
    { url: { secret } },
    { headers: { a: { secret } } },
    { body: '?', bodySecrets: [{ secret, start: 0, end: 1, as: 'text' }] },
  ];
  const asLogin = (secret: string) => [{ auth: { secret } }];
  for (const [requests, code, words] of [
    [[api.secret, 'BASIC'].flatMap(asValue), 'secret_kind', 'is a login'],
    [asLogin('VALUE'), 'secret_kind', 'is a plain value'],
    [[...asValue('VERIFIES'), ...asLogin('VERIFIES')], 'secret_host', 'has no hosts'],
    [asLogin('ELSEWHERE'), 'secret_host', 'may be sent to api.example.com'],
    [asLogin('MISSING'), 'unknown_secret', 'MISSING'],
  ]) {
    for (const request of requests) {
      const message = expect.stringContaining(words);
      expect(await api.call({ auth: undefined, ...request })).toEqual({
        kind: 'error',
        code,
        message,
        retryable: false,
      });
    }
  }
  expect([...api.asked(), ...api.calls()]).toEqual([]);
});
