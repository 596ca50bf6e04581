import { createHmac } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runMorrow, temporaryFolder, until } from '../stack/index.js';
import { DAY_SECONDS, inSeconds, useHooks } from './hooks.fixture.js';
import { api, mode, shared, unique } from './stack.fixture.js';

const Stripe = createRequire(import.meta.url)('stripe');
const hooks = useHooks();
const webhook = { verify: 'token', secret: 'HOOK' };

/** A workspace with the secret HOOK, and a way to call its sources as a vendor would. */
async function newWorkspace() {
  const name = unique('sources');
  const own = api.withKey((await api.ok('POST', '/v1/workspaces', { name })).key);
  await own.ok('PUT', '/v1/secrets/HOOK', { value: 'the-token' });
  const call = (source: string, body, headers: object = { authorization: 'Bearer the-token' }) =>
    api.withKey(undefined).call('POST', `/hooks/${name}/${source}`, body, headers);
  const save = (source: string, document: object) => own.ok('PUT', `/v1/sources/${source}`, { source, ...document });
  const letters = (count: number) =>
    until(`${count} dead letters`, async () => {
      const found = await own.list('/v1/dead-letters');
      return found.length === count && found;
    });
  return { name, own, call, save, letters };
}

it.concurrent('starts one run for a signed webhook, however often it comes, and none for any other', async () => {
  const { name, own, call, save } = await newWorkspace();
  const hook = unique('signed');
  await own.ok('PUT', '/v1/secrets/NEXT', { value: 'whsec_next' });
  await own.publish('paid', [hooks.step('a', hook)], { trigger: { event: 'stripe.invoice.paid' } });
  expect(await save('stripe', { webhook: { verify: 'stripe', secret: ['HOOK', 'NEXT'] } })).toMatchObject({
    path: `/hooks/${name}/stripe`,
    fault: null,
  });
  const deliver = (id: string, secret: string, timestamp?: number) => {
    const payload = JSON.stringify({ id, type: 'invoice.paid', n: id }, null, 2);
    return call('stripe', payload, {
      'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }),
    });
  };
  for (const refused of [
    await deliver('forged', 'other'),
    await deliver('stale', 'the-token', 1),
    await call('stripe', '{}'),
  ]) {
    expect(refused).toMatchObject({ status: 401, body: { code: 'bad_signature' } });
  }
  for (const [id, secret] of [
    ['one', 'the-token'],
    ['one', 'whsec_next'],
    ['two', 'whsec_next'],
  ]) {
    expect(await deliver(id, secret)).toMatchObject({ status: 200, body: { ids: [id] } });
  }
  await own.untilEnded({ workflow: 'paid' }, 2);
  const effects = await until('the log has both', async () => {
    const items = await own.list('/v1/event-log', { source: 'stripe', id: 'one' });
    return items.length === 2 && items.map((item) => item.effects[0].code);
  });
  expect([hooks.numbers(hook).sort(), effects.sort()]).toEqual([
    ['one', 'two'],
    ['duplicate', 'started'],
  ]);

  await own.ok('DELETE', '/v1/secrets/NEXT');
  expect((await deliver('three', 'whsec_next')).status).toBe(401);
  expect((await own.get('/v1/sources/stripe')).fault).toContain('no secret "NEXT"');
  await own.ok('DELETE', '/v1/sources/stripe');
  expect([(await deliver('four', 'the-token')).status, await own.list('/v1/sources')]).toEqual([404, []]);
});

it.concurrent('keeps the last deliveries of a source, masked, until an erasure or its deletion', async () => {
  const { own, call, save } = await newWorkspace();
  const event = { subject: '{{ body.user }}', type: 'n.{{ body.n }}' };
  await save('shop', { webhook, if: '!has(body.skip)', event });
  const kept = () => own.list('/v1/event-log/deliveries', { source: 'shop' });
  for (let n = 0; n < 22; n++) await call('shop', { user: 'ada', n });
  await call('shop', { user: 'ada', n: 22, long: 'x'.repeat(140_000) });
  await call('shop', { skip: true });
  await call('shop', 'not JSON');
  for (let n = 0; n < 3; n++) await call('shop', { user: 'mallory' }, {});
  await call('shop?a=1&a=2&api_key=in-the-query', '{"user":"lin","n":9007199254740993,"password":"open-sesame"}');
  const all = await until('the last is kept', async () => {
    const found = await kept();
    return found[0].events[0].subject === 'lin' && found;
  });
  expect(all.map(({ outcome }) => outcome)).toEqual([
    ...['mapped', 'refused', 'failed', 'passed_over'],
    ...Array(17).fill('mapped'),
  ]);
  expect(all.slice(1, 6).map(({ sample }) => sample?.body)).toEqual([
    undefined,
    'not JSON',
    { skip: true },
    undefined,
    { user: 'ada', n: 21 },
  ]);
  const { text } = await own.call('GET', '/v1/event-log/deliveries');
  expect(text).toContain('"n":9007199254740993');
  expect(text).not.toMatch(/open-sesame|in-the-query|the-token|mallory/);
  expect((await own.ok('POST', '/v1/sources/shop/test', all[5].sample)).events).toMatchObject([{ type: 'n.21' }]);
  expect((await own.ok('POST', '/v1/sources/shop/test', all[0].sample)).events).toMatchObject([{ subject: 'lin' }]);
  const env = { MORROW_URL: shared.url, MORROW_API_KEY: own.key };
  expect((await runMorrow(['sources', 'deliveries', 'shop'], { env })).stdout).toMatch(/refused +0 +The request's/);

  await call('shop', { user: 'ada', n: 23 });
  await own.call('DELETE', '/v1/subjects/ada?erase=true');
  await until('it is erased', async () => (await own.get('/v1/subjects/ada/erasure')).status === 'done');
  expect(await kept()).toMatchObject([{ outcome: 'refused' }]);
  await own.ok('DELETE', '/v1/sources/shop');
  expect(await kept()).toEqual([]);
});

it.concurrent("answers Slack's challenge, takes a form, and refuses a body past the limit", async () => {
  const { own, call, save } = await newWorkspace();
  await save('slack', { webhook: { verify: 'slack', secret: 'HOOK' } });
  const [body, at] = ['{"type":"url_verification","challenge":"<c>"}', String(Math.floor(Date.now() / 1000))];
  const signature = `v0=${createHmac('sha256', 'the-token').update(`v0:${at}:${body}`).digest('hex')}`;
  expect(await call('slack', body, { 'x-slack-signature': signature, 'x-slack-request-timestamp': at })).toMatchObject({
    status: 200,
    body: { challenge: '<c>' },
  });

  await own.publish('form', [{ id: 'a', log: 'x' }]);
  await save('form', { webhook, event: { subject: '{{ query.shop }}' } });
  await call('form?shop=north&token=the-token', 'name=Zo%C3%AB+M&tag=a&tag=b', {
    'content-type': 'application/x-www-form-urlencoded',
  });
  expect(await own.untilEnded({ workflow: 'form' })).toMatchObject([
    { subject: 'north', event: { source: 'form', data: { name: 'Zoë M', tag: ['a', 'b'] } } },
  ]);
  expect((await call('form', 'x'.repeat(6 * 2 ** 20))).status).toBe(413);
});

it.concurrent('keeps what it cannot map, and replays it in its place once the mapping is mended', async () => {
  const { own, call, save, letters } = await newWorkspace();
  await own.publish('ordered', [{ id: 'a', delay: '1 day' }], { cancelOn: [{ event: 'refunded', match: 'subject' }] });
  const mapping = (subject: string) => ({ webhook, each: 'body', event: { type: '{{ item.type }}', subject } });
  await save('shop', mapping('{{ item.user }}'));
  const ordered = (customer: string) => ({ type: 'ordered', customer });
  const first = await call('shop', [{ type: 'ordered', user: 'a' }, ordered('b'), ordered('c')]);
  expect(first).toMatchObject({ status: 200, body: { ids: [expect.any(String)] } });
  await call('shop', [ordered('d')]);
  await call('shop', 'no JSON');
  await call('shop', [{ type: 'refunded', user: 'c' }]);
  const letter = (await letters(3)).find(({ id }) => id === first.body.deadLetter);
  expect(letter).toMatchObject({
    topic: 'sources',
    source: 'shop',
    reason: expect.stringContaining('Item 1: event.subject'),
  });
  expect(JSON.stringify(letter)).not.toContain('the-token');
  expect(await own.call('POST', `/v1/dead-letters/${letter.id}/replay`)).toMatchObject({
    status: 409,
    body: { detail: letter.reason },
  });

  await save('shop', mapping('{{ item.user | default: item.customer }}'));
  await own.ok('POST', `/v1/dead-letters/${letter.id}/replay`);
  const replay = await runMorrow(['sources', 'replay', 'shop'], {
    env: { MORROW_URL: shared.url, MORROW_API_KEY: own.key },
  });
  expect(replay).toMatchObject({ code: 1, stdout: 'Replayed 1; 1 still cannot be mapped.\n' });
  expect(await own.untilEnded({ workflow: 'ordered' })).toMatchObject([{ subject: 'c', status: 'cancelled' }]);
  const waits = await own.untilWaits({ workflow: 'ordered' }, 3);
  expect(waits.map(({ subject }) => subject).sort()).toEqual(['a', 'b', 'd']);
  expect(Date.parse(waits.find(({ subject }) => subject === 'b').dueAt) - Date.parse(letter.at)).toBe(
    DAY_SECONDS * 1000,
  );
  await letters(1);
});

it.concurrent('keeps subjects current, and lets no replayed change undo a later one', async () => {
  const { own, call, save, letters } = await newWorkspace();
  const mapping = (plan: string) => ({
    webhook,
    subject: { id: '{{ body.id }}', attributes: { plan }, deleted: 'has(body.gone)' },
  });
  await save('users', mapping('{{ body.plan }}'));
  for (const body of [
    { id: 1, tier: 'old' },
    { id: 1, plan: 'new' },
    { id: 2, tier: 'first' },
    { id: 2, tier: 'second' },
    { id: 3, tier: 'old' },
    { id: 3, gone: true },
  ]) {
    await call('users', body);
  }
  await letters(4);
  await save('users', mapping('{{ body.plan | default: body.tier }}'));
  expect(await own.ok('POST', '/v1/dead-letters/replay', { source: 'users' })).toEqual({
    replayed: 4,
    failed: 0,
    next: null,
  });
  await until('the last is applied', async () => (await own.get('/v1/subjects/2')).plan === 'second');
  expect([await own.get('/v1/subjects/1'), (await own.call('GET', '/v1/subjects/3')).status]).toEqual([
    { plan: 'new' },
    404,
  ]);
});

it.concurrent('deletes a subject in order with its other events, whatever number of runs it has', async () => {
  const { own } = await newWorkspace();
  await own.publish('booked', [{ id: 'a', delay: { until: inSeconds(DAY_SECONDS) } }]);
  await own.publish('farewell', [{ id: 'a', delay: '1 day' }], { trigger: { event: 'morrow.subject.deleted' } });
  const event = (type: string, data = {}, subject = 'u') => ({ type, subject, data });
  await own.send([
    event('morrow.subject.updated', { old: 1 }),
    ...Array(450).fill(event('booked')),
    event('booked', {}, 'other'),
  ]);
  await own.untilWaits({ workflow: 'booked' }, 451);
  const deletion = { ...event('morrow.subject.deleted'), id: 'once' };
  await own.send([
    event('booked'),
    deletion,
    event('morrow.subject.deleted'),
    event('morrow.subject.updated', { fresh: 1 }),
    event('booked'),
    deletion,
    event('morrow.subject.updated', { last: 1 }),
  ]);
  await until('all are applied', async () => (await own.get('/v1/subjects/u')).last);
  expect(await own.get('/v1/subjects/u')).toEqual({ fresh: 1, last: 1 });
  expect(await own.list('/v1/runs', { workflow: 'farewell' })).toHaveLength(1);
  expect((await own.list('/v1/waits')).map(({ workflow, subject }) => `${workflow} ${subject}`).sort()).toEqual([
    'booked other',
    'booked u',
    'farewell u',
  ]);
  const effects = (await own.list('/v1/event-log', { id: 'once' })).flatMap(({ effects }) => effects);
  expect(effects.find(({ code }) => code === 'cancelled').detail).toBe('The subject was deleted.');
});

it.concurrent('is checked, published, tried and listed from the command line', async () => {
  const { name, own } = await newWorkspace();
  const folder = temporaryFolder('sources');
  const files = {
    'source.yaml': 'source: gh\nwebhook: { verify: github, secret: HOOK }\n',
    'bad.yaml': 'source: bad\nwebhook: { verify: github, secret: HOOK }\nevent: { type: "{{ bdy.a }}" }\n',
    'topic.yaml': 'source: topic\nkafka: { topic: orders }\n',
    'workflow.yaml': 'name: gh\ntrigger: { event: github.push }\nsteps: [{ id: a, log: x }]\n',
    'push.json': '{"id": 12345678901234567890}',
  };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  const morrow = (...args: string[]) =>
    runMorrow(args, { cwd: folder, env: { MORROW_URL: shared.url, MORROW_API_KEY: own.key } });
  const [checked, refused] = await Promise.all([
    morrow('check', 'source.yaml', 'bad.yaml'),
    morrow('publish', 'source.yaml', 'workflow.yaml', 'topic.yaml'),
  ]);
  expect(checked).toMatchObject({
    code: 1,
    stdout: 'source.yaml: ok\n',
    stderr: expect.stringMatching(/bad.yaml:3:.*Did you mean "body"/),
  });
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(mode === 'cluster' ? 'kafkaTopics' : 'KAFKA_BROKERS'),
  });
  expect(await own.list('/v1/sources')).toEqual([]);
  expect((await morrow('publish', 'source.yaml', 'workflow.yaml')).stdout).toBe(
    `workflow.yaml: gh is at version 1\nsource.yaml: the source gh takes requests at /hooks/${name}/gh\n`,
  );
  const [tried, listed] = await Promise.all([
    morrow('sources', 'test', 'gh', 'push.json', '-H', 'X-GitHub-Event: push'),
    morrow('sources'),
  ]);
  expect(tried.stdout).toMatch(/"type":"github.push".*"data":{"id":12345678901234567890}/);
  expect(listed.stdout).toMatch(`gh    /hooks/${name}/gh`);
  const document = {
    source: 'draft',
    kafka: { topic: 'orders', format: 'registry' },
    event: { subject: '{{ key.id }}', id: '{{ body.id }}' },
  };
  const sample = (body) => own.ok('POST', '/v1/sources/draft/test', { document, body, key: { id: 7 } });
  expect(await sample({ id: 'a' })).toMatchObject({ events: [{ id: 'a', subject: '7' }] });
  expect(await sample({})).toEqual({ events: [], error: expect.stringContaining('event.id') });
  expect(await own.list('/v1/event-log')).toEqual([]);
  rmSync(folder, { recursive: true });
});
