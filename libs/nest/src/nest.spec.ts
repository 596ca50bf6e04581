import { afterEach, expect, it } from '@jest/globals';
import { All, Body, Controller, Inject, Module, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Morrow } from '@morrow/client';
import { Webhook } from 'standardwebhooks';
import { MorrowGuard, MorrowModule } from './index.js';

const signingSecret = `whsec_${btoa('a'.repeat(32))}`;
const options = { url: 'http://127.0.0.1:7070', key: 'k', signingSecret };

@Controller()
class Hooks {
  constructor(@Inject(Morrow) readonly morrow: Morrow) {}

  @All('due')
  @UseGuards(MorrowGuard)
  due(@Body() body) {
    return { body };
  }
}
@Module({ controllers: [Hooks] })
class Feature {}

let app;
const errors: unknown[] = [];
afterEach(() => app?.close());

async function start(imports, rawBody = true) {
  @Module({ imports })
  class Root {}
  const logger = { log() {}, warn() {}, error: (error) => errors.push(error) };
  app = await NestFactory.create(Root, new FastifyAdapter(), { rawBody, logger, abortOnError: false });
  await app.init();
}

function call(body: string | undefined, { signed = body ?? '', at = new Date(), secret = signingSecret } = {}) {
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign('msg_1', at, signed),
    ...(body && { 'content-type': 'application/json' }),
  };
  return app.inject({ method: body ? 'POST' : 'GET', url: '/due', headers, body });
}

it('gives every module the client, and lets in only what is signed', async () => {
  await start([MorrowModule.forRoot(options), Feature]);
  expect(app.get(Hooks).morrow).toBeInstanceOf(Morrow);
  expect((await call('{ "name":  "Zoë" }')).json()).toEqual({ body: { name: 'Zoë' } });
  expect((await call(undefined)).statusCode).toBe(200);
  const refused = [
    await call('{"n":2}', { signed: '{"n":1}' }),
    await call('{}', { secret: `whsec_${btoa('b'.repeat(32))}` }),
    await call('{}', { at: new Date(Date.now() - 600_000) }),
    await app.inject({ method: 'POST', url: '/due', body: {} }),
  ];
  expect(refused.map(({ statusCode, headers }) => `${statusCode} ${headers['morrow-refused']}`)).toEqual([
    '403 No signature matches.',
    '403 No signature matches.',
    '403 The timestamp is too far from now.',
    '403 The header webhook-id is missing.',
  ]);
});

it('takes its options from other providers', async () => {
  @Module({ providers: [{ provide: 'CONFIG', useValue: options }], exports: ['CONFIG'] })
  class Config {}
  const useFactory = async (config) => ({ ...config, toleranceMs: 3_600_000 });
  await start([Feature, MorrowModule.forRootAsync({ imports: [Config], inject: ['CONFIG'], useFactory })]);
  expect((await call('{}', { at: new Date(Date.now() - 600_000) })).statusCode).toBe(200);
});

it('says what to change when raw bodies are not kept, and takes no body for an empty one', async () => {
  await start([MorrowModule.forRoot(options), Feature], false);
  expect((await call('{"n":1}')).statusCode).toBe(500);
  expect(String(errors.at(-1))).toContain('{ rawBody: true }');
  expect((await call('{"n":1}', { signed: '' })).statusCode).toBe(500);
  expect((await app.inject({ method: 'POST', url: '/due', body: {} })).statusCode).toBe(403);
});

it.each([
  [{ key: undefined }, 'the option key'],
  [{ url: '' }, 'the option url'],
  [{ signingSecret: undefined }, 'needs the signingSecret'],
  [{ signingSecret: 'an API key' }, 'needs the signingSecret'],
])('does not start with %j', (change, message) =>
  expect(start([MorrowModule.forRoot({ ...options, ...change }), Feature])).rejects.toThrow(message),
);

it('needs no signing secret where no guard is used', async () => {
  await start([MorrowModule.forRoot({ ...options, signingSecret: undefined })]);
  expect(app.get(Morrow)).toBeInstanceOf(Morrow);
});
