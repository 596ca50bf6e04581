import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { SIGNING_SECRET } from '@morrow/catalog';
import { Webhook } from 'standardwebhooks';
import { startSmtp } from '../../../../test/stack/smtp.js';
import { attemptOf, startExecutor, startReceiver, webhook, type TestExecutor } from '../executor.fixture.js';
import { Connections } from './connections.js';
import { Dialer } from './dialer.js';
import { EgressPolicy } from './egress.js';
import { exchange } from './exchange.js';
import { MailSender } from './mail.sender.js';

let executor: TestExecutor;
let receiver;
let smtp;
const asked: string[] = [];
const servers: Server[] = [];

async function serve(listener: RequestListener) {
  const server = createServer({ keepAliveTimeout: 60_000 }, listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

beforeAll(async () => {
  receiver = await startReceiver();
  smtp = await startSmtp((address) => {
    asked.push(address);
    return Number(/^code(\d+)@/.exec(address)?.[1]) || undefined;
  });
  executor = await startExecutor({ SMTP_URL: smtp.url, MORROW_MAIL_FROM: 'Morrow <morrow@example.com>' });
});
afterAll(async () => {
  await executor.close();
  for (const server of servers) server.close().closeAllConnections();
  await Promise.all([receiver.close(), smtp.close()]);
});

describe('a webhook', () => {
  it('carries its exact body, its id, the trace, and a signature by each secret in force', async () => {
    const [current, former] = ['a', 'b'].map((letter) => `whsec_${btoa(letter.repeat(32))}`);
    const seal = (secret) => executor.catalog.vault.newest.seal('default', SIGNING_SECRET, secret);
    const secrets = { signingSecret: seal(current), previousSigningSecret: seal(former) };
    await executor.changeWorkspace({ ...secrets, previousSignsUntil: Date.now() + 600_000 });
    const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
    const body = '{"n": 9007199254740993, "text": "é\\u0000\\n😀"}';
    const attempt = webhook(`${receiver.url}/signed?a=1`, { body }, { traceparent, tracestate: 'a=1,b=2' });
    expect(await executor.outcomeOf(attempt)).toMatchObject({ kind: 'answered', status: 200, body: '' });
    const [{ text, headers }] = receiver.hitsAt('/signed?a=1');
    expect(text).toBe(body);
    expect(headers).toMatchObject({
      'webhook-id': attempt.actionId,
      'idempotency-key': attempt.actionId,
      traceparent,
      tracestate: 'a=1,b=2',
      'accept-encoding': 'identity',
    });
    for (const secret of [current, former]) expect(() => new Webhook(secret).verify(text, headers)).not.toThrow();

    await executor.changeWorkspace({ previousSignsUntil: Date.now() - 1 });
    await executor.outcomeOf(webhook(`${receiver.url}/later`));
    const [later] = receiver.hitsAt('/later');
    expect(() => new Webhook(former).verify(later.text, later.headers)).toThrow();
  });

  it('adds no default beside a header that is given in another letter case', async () => {
    await executor.outcomeOf(webhook(`${receiver.url}/own`, { headers: { 'Idempotency-Key': 'mine' } }));
    expect(receiver.hitsAt('/own')[0].headers['idempotency-key']).toBe('mine');
  });

  it('sends text outside Latin-1 in a header, and the credentials in a URL', async () => {
    const url = `${receiver.url.replace('//', '//me:p%40ss@')}/headers`;
    await executor.outcomeOf(webhook(url, { method: 'GET', body: undefined, headers: { 'x-name': 'Łukasz 山' } }));
    const [{ headers }] = receiver.hitsAt('/headers');
    expect(Buffer.from(headers['x-name'], 'latin1').toString()).toBe('Łukasz 山');
    expect(headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  });

  it('reports a redirect without following it', async () => {
    const location = `${receiver.url}/moved`;
    const url = await serve((_, response) =>
      response.writeHead(307, { location, 'set-cookie': ['a', 'b'] }).end('\0é'),
    );
    const outcome = await executor.outcomeOf(webhook(url));
    expect(outcome).toMatchObject({ status: 307, headers: { location, 'set-cookie': 'a, b' }, body: '\0é' });
    expect(receiver.hitsAt('/moved')).toEqual([]);
  });

  const text = '{"name":"Jürgen €"}';
  it.each([
    [{ 'content-encoding': 'gzip' }, gzipSync(text), { body: text }],
    [{ 'content-encoding': 'UTF-8' }, Buffer.from(text), { body: text }],
    [{ 'content-encoding': 'deflate' }, deflateSync(text), { body: text }],
    [{ 'content-encoding': 'br' }, brotliCompressSync(text), { body: text }],
    [{ 'content-type': 'text/plain; charset="ISO-8859-1"' }, Buffer.from([0xfc, 0x80]), { body: 'ü€' }],
    [{ 'content-type': 'text/plain;charset=Shift_JIS' }, Buffer.from([0x8e, 0x52]), { body: '山' }],
    [{ 'content-type': 'text/plain; charset=utf8mb4' }, Buffer.from(text), { body: text }],
    [{ 'content-encoding': 'gzip' }, gzipSync('a'.repeat(2e7)), { body: 'a'.repeat(65_536), cut: true }],
    [{ 'content-encoding': 'gzip' }, Buffer.from(text), { body: '', cut: true }],
  ])('reads an answer with %j (%#)', async (headers, bytes, expected) => {
    const outcome = await executor.outcomeOf(
      webhook(await serve((_, response) => response.writeHead(200, headers).end(bytes))),
    );
    expect(outcome).toEqual({ kind: 'answered', status: 200, headers: expect.anything(), ...expected });
  });

  it('reads past an unasked 100 Continue, on a new connection and on a kept one', async () => {
    const url = await serve((_, response) => {
      response.writeContinue();
      response.writeEarlyHints({ link: '</a>; rel=preload' });
      response.writeHead(201).end('made');
    });
    for (let call = 0; call < 2; call++) {
      expect(await executor.outcomeOf(webhook(url))).toEqual({
        kind: 'answered',
        status: 201,
        headers: expect.anything(),
        body: 'made',
      });
    }
  });

  it('cuts an endless answer at a whole character', async () => {
    const url = await serve((_, response) => {
      const pour = () => response.write('€'.repeat(10_000), (error) => error || setImmediate(pour));
      pour();
    });
    expect(await executor.outcomeOf(webhook(url))).toMatchObject({ status: 200, cut: true, body: '€'.repeat(21_845) });
  });

  it.each([
    ['never starts', () => {}],
    ['never ends', (_, response) => response.write('a')],
  ])('times out when the answer %s', async (_, listener) => {
    const outcome = await executor.outcomeOf(webhook(await serve(listener), { timeoutMs: 200 }));
    expect(outcome).toMatchObject({ kind: 'error', code: 'timeout', retryable: true });
  });

  it('goes out again under its id when a kept-alive socket is dead, and not when a new one dies', async () => {
    const ids: unknown[] = [];
    const used = new Set();
    const url = await serve((request, response) => {
      ids.push(request.headers['webhook-id']);
      if (used.has(request.socket) || request.url === '/drop') request.socket.destroy();
      else response.end();
      used.add(request.socket);
    });
    const [dropped, first, second] = [webhook(`${url}/drop`), webhook(url), webhook(url)];
    expect(await executor.outcomeOf(dropped)).toMatchObject({ kind: 'error', code: 'network', retryable: true });
    await executor.outcomeOf(first);
    expect(await executor.outcomeOf(second)).toMatchObject({ status: 200, repeated: true });
    expect(ids).toEqual([dropped, first, second, second].map(({ actionId }) => actionId));
  });

  it.each([[{ url: 'ftp://127.0.0.1/' }], [{ url: 'nonsense' }], [{ headers: { a: 'b\r\nc: d' } }]])(
    'is refused for good with %j',
    async (request) => {
      const outcome = await executor.outcomeOf(webhook(`${receiver.url}/bad`, request));
      expect(outcome).toMatchObject({ kind: 'error', code: 'bad_request', retryable: false });
      expect(receiver.hitsAt('/bad')).toEqual([]);
    },
  );
});

describe('a connection', () => {
  async function call(host: string, allow: string[], path: string, permitted = () => true) {
    const connections = new Connections(new Dialer(new EgressPolicy(allow)));
    const { origin } = new URL(receiver.url.replace('127.0.0.1', host));
    const outcome = await exchange(connections, {
      origin,
      options: { method: 'GET', path },
      timeoutMs: 60_000,
      mayResend: true,
      permitted,
    });
    connections.destroyAll();
    return outcome;
  }

  it.each(['127.0.0.1', 'localhost', '0x7f.1', '[::ffff:127.0.0.1]'])('to %s is refused by default', async (host) => {
    const message = expect.stringContaining('MORROW_EGRESS_ALLOW');
    expect(await call(host, [], '/guarded')).toEqual({
      kind: 'error',
      code: 'egress_refused',
      message,
      retryable: false,
    });
    expect(receiver.hitsAt('/guarded')).toEqual([]);
  });

  it('is made to a name whose address is allowed', async () => {
    expect(await call('localhost', ['127.0.0.1/32'], '/allowed')).toMatchObject({ status: 200 });
  });

  it('carries nothing once the lease is lost', async () => {
    expect(await call('127.0.0.1', ['127.0.0.1'], '/lost', () => false)).toMatchObject({ kind: 'error' });
    expect(receiver.hitsAt('/lost')).toEqual([]);
  });
});

describe('a secret', () => {
  it('reaches its host, and is in no outcome or row though the receiver echoes it', async () => {
    let seen;
    const url = await serve(({ url, headers }, response) => {
      seen = [url, headers.authorization];
      response
        .setHeader('x-echo', headers.authorization!)
        .end(JSON.stringify(seen).padEnd(65_530) + headers.authorization);
    });
    await executor.saveSecret('HOOK', `${url}/hooks/hush-hush-path`);
    await executor.saveSecret('TOKEN', 'hush-hush-token\n');
    const outcome = await executor.outcomeOf(
      webhook({ secret: 'HOOK' }, { headers: { authorization: { secret: 'TOKEN' } } }),
    );
    expect(seen).toEqual(['/hooks/hush-hush-path', 'hush-hush-token']);
    expect(outcome).toMatchObject({
      cut: true,
      headers: { 'x-echo': '***' },
      body: expect.stringMatching(/^\["\*\*\*","\*\*\*"\] +\*\*\*$/),
    });
    expect(await executor.database.query(`select from executor.results where results like '%hush%'`)).toEqual([]);
  });

  const inBody = (secret: string, as: string) => ({
    body: '[?,?]',
    bodySecrets: [1, 3].map((start) => ({ secret, start, end: start + 1, as })),
  });

  it.each([
    ['json', '["a \\"&é","a \\"&é"]'],
    ['form', '[a%20%22%26%C3%A9,a%20%22%26%C3%A9]'],
    ['text', '[a "&é,a "&é]'],
  ])('is written into a body as %s, and masked when it comes back', async (as, expected) => {
    let seen;
    const url = await serve(async (request, response) => response.end((seen = await readText(request))));
    await executor.saveSecret('ODD', 'a "&é');
    const outcome = await executor.outcomeOf(webhook(url, inBody('ODD', as)));
    expect(seen).toBe(expected);
    expect(outcome.body.replaceAll('"', '')).toBe('[***,***]');
  });

  it.each([
    ['secret_host', inBody('ELSEWHERE', 'json')],
    ['secret_host', { headers: { a: { secret: 'ELSEWHERE' } } }],
    ['secret_host', { url: { secret: 'ELSEWHERE' } }],
    ['unknown_secret', { headers: { a: { secret: 'MISSING' } } }],
  ])('is not sent: %s', async (code, request) => {
    await executor.saveSecret('ELSEWHERE', `${receiver.url}/unbound`, ['api.example.com']);
    const outcome = await executor.outcomeOf(webhook(`${receiver.url}/unbound`, request));
    expect(outcome).toMatchObject({ kind: 'error', code, retryable: false });
    expect(receiver.hitsAt('/unbound')).toEqual([]);
  });
});

describe('mail', () => {
  const mail = (request = {}, more = {}) =>
    attemptOf(
      { kind: 'email', to: ['a@example.org'], cc: [], subject: 'Hello', text: 'Hi', headers: {}, ...request },
      more,
    );

  it('has the same Message-ID on every attempt, and headers cannot readdress it', async () => {
    const first = mail({
      cc: ['b@example.org'],
      headers: { 'X-Tag': 't', Bcc: 'c@example.org', From: 'd@example.org' },
    });
    for (const attempt of [first, { ...first, number: 2, index: 1 }]) {
      expect(await executor.outcomeOf(attempt)).toMatchObject({ kind: 'done' });
      const { from, to, source } = smtp.mails.at(-1);
      expect([from, to]).toEqual(['morrow@example.com', ['a@example.org', 'b@example.org']]);
      expect(source).toMatch(new RegExp(`^Message-ID:\\s+<${first.actionId}@example.com>`, 'm'));
      expect(source).toContain('X-Tag: t');
    }
  });

  it.each([
    [451, true],
    [550, false],
  ])('refused with %d has retryable %s', async (code, retryable) => {
    expect(await executor.outcomeOf(mail({ to: [`code${code}@example.org`] }))).toMatchObject({
      kind: 'error',
      retryable,
    });
  });

  it('goes again only to those who were deferred, and remembers who refused it', async () => {
    const request = { to: ['A <a@bücher.example>', 'code450@example.org'], cc: ['code550@example.org'] };
    const first = await executor.outcomeOf(mail(request));
    expect(first).toMatchObject({
      code: 'smtp_deferred',
      retryable: true,
      message: expect.stringContaining('code450@'),
    });
    asked.length = 0;
    await executor.outcomeOf(mail({ ...request, progress: first.progress }));
    expect(asked).toEqual(['code450@example.org']);
  });

  it('fails when an addressee refuses it, and names a copy that is refused', async () => {
    const message = expect.stringMatching(/code550@example.org \(550/);
    expect(await executor.outcomeOf(mail({ to: ['code550@example.org'], cc: ['b@example.org'] }))).toMatchObject({
      code: 'rejected',
      retryable: false,
      message,
    });
    expect(await executor.outcomeOf(mail({ cc: ['code550@example.org'] }))).toMatchObject({
      kind: 'done',
      note: { code: 'cc_refused', message },
    });
  });

  it('sends a password only over TLS unless told, and takes a refused login for a passing fault', async () => {
    const logins: string[] = [];
    const server = await startSmtp(undefined, undefined, {
      disabledCommands: ['STARTTLS'],
      allowInsecureAuth: true,
      onAuth: ({ password }, _, done) =>
        logins.push(password) > 1 ? done(null, { user: 'me' }) : done(new Error('No')),
    });
    const send = async (query: string) => {
      const sender = new MailSender({
        smtpUrl: server.url.replace('//', '//me:p%40ss@') + query,
        mailFrom: 'm@example.com',
      });
      return sender.send('msg_1', mail().request, { mailSenders: [] }).finally(() => sender.close());
    };
    expect(await send('')).toMatchObject({ retryable: true, message: expect.stringContaining('requireTLS=false') });
    expect(logins).toEqual([]);
    expect(await send('?requireTLS=false')).toMatchObject({ retryable: true, message: expect.stringContaining('535') });
    expect(await send('?requireTLS=false')).toMatchObject({ kind: 'done' });
    expect(logins).toEqual(['p@ss', 'p@ss']);
    await server.close();
  });

  it('comes only from an allowed sender', async () => {
    await executor.changeWorkspace({ mailSenders: ['@shop.example'] });
    expect(await executor.outcomeOf(mail({ from: 'Shop <Orders@Shop.example>' }))).toMatchObject({ kind: 'done' });
    for (const from of ['x@myshop.example', '"a@shop.example" <x@bank.example>', 'a@shop.example, x@bank.example']) {
      expect(await executor.outcomeOf(mail({ from }))).toMatchObject({ kind: 'error', retryable: false });
    }
  });
});

it('names the setting when a record has no broker to go to', async () => {
  const outcome = await executor.outcomeOf(attemptOf({ kind: 'kafka', topic: 't', value: '', headers: {} }));
  expect(outcome).toMatchObject({ retryable: false, message: expect.stringContaining('KAFKA_BROKERS') });
});
