import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { runMorrow, until } from '../stack/index.js';
import { inSeconds, range, useHooks } from './hooks.fixture.js';
import { api as sharedApi, deletePastBacklog, mode, unique, withOwnStack } from './stack.fixture.js';

const hooks = useHooks();
const ADA = 'ada@marked.example';
const LARGE = 'x'.repeat(20_000);

/** Gives a subject something in every place where Morrow stores anything. Its data is `mark`. */
async function furnish(api, subject: string, mark: string) {
  const event = (type: string, more = {}) => ({
    id: `${type}-${subject.length}`,
    type,
    subject,
    data: { mark, ...more },
  });
  await api.ok('PUT', `/v1/subjects/${encodeURIComponent(subject)}`, { mark });
  await api.send([
    event('called'),
    event('waiting', { large: LARGE }),
    event('looping', { items: range(120).map((n) => `${mark}-${n}`) }),
    event('throttled'),
    { ...event('throttled'), id: `again-${subject.length}` },
    event('answered', { large: LARGE }),
    event('stopped'),
    event('half'),
    event('ignored'),
    event('called'),
    event('morrow.subject.updated', { big: 'y'.repeat(200_000) }),
    { ...event('morrow.subject.updated', { bigger: 'y'.repeat(200_000) }), id: `too-large-${subject.length}` },
  ]);
  await api.withKey(undefined).ok('POST', '/hooks/default/shop?token=the-token', { customer: subject, mark });
}

it.concurrent('leaves no trace of a subject in an export, through a crash, and all of its neighbour', () =>
  withOwnStack(
    async (stack) => {
      const { api } = stack;
      const hook = unique('erased');
      const echo = ({ text }) => ({ status: 400, body: text });
      hooks.script(hook, ...Array(300).fill(echo));
      const call = (more = {}, n = '{{ event.data.mark }}') => hooks.step('call', hook, more, n);
      const stop = {
        cancelOn: [
          { event: 'answered', match: 'subject', if: 'false' },
          { event: 'stopped', match: 'data.mark', if: 'false' },
        ],
      };
      const emit = { id: 'tell', emit: { type: 'told', data: { mark: '{{ event.data.mark }}', large: LARGE } } };
      await api.publish('called', [emit, call()]);
      await api.publish('never', [{ id: 'a', waitFor: { event: 'told', match: 'data.mark' } }]);
      await api.publish('gone', [call()], { trigger: { all: [{ event: 'half' }, { event: 'never' }] } });
      await api.publish('errors', [{ id: 'a', log: '{{ subject.mark }}' }], {
        trigger: { event: 'morrow.run.errored' },
      });
      for (const name of ['waiting', 'waiting-too']) {
        const steps = [
          { id: 'answer', waitFor: { event: 'answered', match: 'subject' } },
          call({ delay: '1 day' }, '{{ steps.answer.output }}'),
        ];
        await api.publish(name, steps, { trigger: { event: 'waiting' }, ...stop });
      }
      await api.publish('looping', [
        { id: 'each', loop: 'event.data.items', steps: [{ id: 'a', log: '{{ item }}' }] },
        { id: 'rest', delay: '1 day' },
      ]);
      await api.publish('throttled', [call({ throttle: { key: 'all', limit: 1, per: '1 hour' } })]);
      await api.publish('both', [call()], { trigger: { all: [{ event: 'half' }, { event: 'never' }] } });
      await api.ok('PUT', '/v1/secrets/HOOK', { value: 'the-token' });
      await api.ok('PUT', '/v1/sources/shop', {
        source: 'shop',
        webhook: { verify: 'token', secret: 'HOOK' },
        event: { subject: '{{ body.user }}' },
      });
      await furnish(api, ADA, 'marked-data');
      await furnish(api, 'bob', 'kept-data');
      await api.untilWaits({ step: 'call', workflow: 'waiting' }, 2);
      await api.untilEnded({ workflow: 'errors' }, 3);
      await until('the letters are there', async () => (await api.list('/v1/dead-letters')).length === 4);
      await api.ok('POST', '/v1/waits/reschedule', { subject: ADA, step: 'rest', for: '2 days' });
      // These push the subject's unrouted event out of sight, and not out of its page.
      await api.send(range(999).map(() => ({ type: 'ignored' })));
      await until('they are written', async () => (await api.get('/v1/event-log/unrouted')).completeFrom);
      await api.ok('DELETE', '/v1/workflows/gone');
      const ofBob = () =>
        Promise.all([
          api.list('/v1/runs', { subject: 'bob' }),
          api.list('/v1/waits', { subject: 'bob' }),
          api.get('/v1/subjects/bob'),
        ]);
      const before = await ofBob();

      const path = `/v1/subjects/${encodeURIComponent(ADA)}`;
      const { count } = await api.ok('DELETE', `${path}?erase=true&dryRun=true`);
      expect([count, (await api.call('GET', `${path}/erasure`)).status]).toEqual([
        (await api.list('/v1/runs', { subject: ADA })).length,
        404,
      ]);
      const cut = api.call('DELETE', `${path}?erase=true`).catch(() => undefined);
      await until('it has begun', () => api.get(`${path}/erasure`));
      await Promise.all([stack.kill(), cut]);
      await stack.start();
      const erasure = await until('it is done', async () => {
        const found = await api.get(`${path}/erasure`);
        return found.status === 'done' && found;
      });
      expect(erasure).toMatchObject({ removed: { runs: count, deadLetters: 2 }, kept: { runs: [], deadLetters: [] } });
      expect(await ofBob()).toEqual(before);
      expect(await api.list('/v1/dead-letters')).toHaveLength(2);

      await stack.kill('SIGTERM');
      const file = join(stack.folder, 'all.jsonl.gz');
      expect(
        await runMorrow(['export', file, ...(mode === 'cluster' ? ['--live'] : [])], { env: stack.env }),
      ).toMatchObject({ code: 0 });
      const lines = gunzipSync(readFileSync(file)).toString().split('\n');
      const having = (text: string) =>
        lines.filter((line) => line.includes(text) || line.includes(Buffer.from(text).toString('hex')));
      expect(having('marked').map((line) => line.slice(0, 300))).toEqual([]);
      expect(having('kept-data').length).toBeGreaterThan(10);
    },
    { layout: [['ingest', 'resolver', 'timer', 'executor', 'log']] },
  ),
);

it.concurrent("waits for a call under way, counts a repeated event once, and names what is another's", async () => {
  const name = unique('erasing');
  const api = sharedApi.withKey((await sharedApi.ok('POST', '/v1/workspaces', { name })).key);
  await api.publish('due', [hooks.step('call', name, { delay: { until: '{{ event.data.at }}' } })]);
  await api.publish('order', [{ id: 'a', waitFor: { event: 'review', match: 'data.order' } }]);
  await api.ok('PUT', '/v1/secrets/HOOK', { value: 'the-token' });
  await api.ok('PUT', '/v1/sources/shop', {
    source: 'shop',
    webhook: { verify: 'token', secret: 'HOOK' },
    event: { subject: '{{ body.user }}' },
  });
  const letterOf = async (body) =>
    (await api.withKey(undefined).ok('POST', `/hooks/${name}/shop?token=the-token`, body)).deadLetter;
  const [doubtful] = [await letterOf({ cents: 42 }), await letterOf({ cents: 420, rate: 1.42 })];
  await api.send([
    { type: 'order', subject: 'shop', data: { order: 1 } },
    { type: 'review', subject: '42', data: { order: 1 } },
  ]);
  const [others] = await api.untilEnded({ workflow: 'order' });

  let answer;
  hooks.script(name, () => new Promise((resolve) => (answer = resolve)));
  const events = range(30).map((n) => ({
    id: `e${n}`,
    type: 'due',
    subject: '42',
    data: { n, at: inSeconds(n / 20) },
  }));
  await api.send(events);
  await hooks.until(name, 2);
  const producer = api.withKey((await api.ok('POST', '/v1/keys', { role: 'producer' })).key);
  expect((await producer.call('DELETE', '/v1/subjects/42?erase=true')).status).toBe(403);
  const erasing = runMorrow(['erase', '42'], { env: { MORROW_URL: api.url, MORROW_API_KEY: api.key } });
  expect(await until('it has begun', () => api.get('/v1/subjects/42/erasure'))).toMatchObject({ status: 'erasing' });
  answer(200);
  expect((await erasing).stdout.split('\n')).toEqual([
    'Erased 30 runs, 31 events and 0 dead letters.',
    expect.stringContaining(others.id),
    expect.stringContaining(doubtful),
    '',
  ]);

  const sent = hooks.hits(name).length;
  await api.send([events[29], { type: 'due', subject: '42', data: { n: 'new', at: inSeconds(0) } }]);
  await api.untilEnded({ subject: '42' });
  expect([hooks.numbers(name).slice(sent), (await api.list('/v1/runs', { subject: '42' })).length]).toEqual([
    ['new'],
    1,
  ]);
});

it.concurrent("takes nothing from an event or a dead letter that is another's", async () => {
  const name = unique('sparing');
  const api = sharedApi.withKey((await sharedApi.ok('POST', '/v1/workspaces', { name })).key);
  await api.ok('PUT', '/v1/subjects/ada', {});
  await api.publish('campaign', [{ id: 'a', log: 'x' }], { forEach: 'true' });
  await api.send({ id: 'spring', type: 'campaign', data: { text: LARGE } });
  await api.ok('PUT', '/v1/secrets/HOOK', { value: 'the-token' });
  await api.ok('PUT', '/v1/sources/shop', {
    source: 'shop',
    webhook: { verify: 'token', secret: 'HOOK' },
    event: { subject: '{{ body.user }}' },
  });
  const hook = (body: string) =>
    api
      .withKey(undefined)
      .ok('POST', `/hooks/${name}/shop?token=the-token`, body, { 'content-type': 'application/x-www-form-urlencoded' });
  const letters = await Promise.all(
    ['{"to":"ada"}', 'to=ada&n=1', '{"to":"ada@example.com"}', '{"ada":true}', '{"to":"canada"}'].map(hook),
  );
  await api.untilEnded({ subject: 'ada' });
  await api.call('DELETE', '/v1/subjects/ada?erase=true');
  const { removed, kept } = await until('it is done', async () => {
    const found = await api.get('/v1/subjects/ada/erasure');
    return found.status === 'done' && found;
  });
  expect([removed, kept.deadLetters]).toEqual([
    { runs: 1, events: 0, deadLetters: 2 },
    letters
      .slice(2, 4)
      .map(({ deadLetter }) => deadLetter)
      .sort(),
  ]);
  expect(await api.list('/v1/event-log', { id: 'spring' })).toMatchObject([{ event: { data: { text: LARGE } } }]);
});

it.concurrent("takes a subject's events out of another's collection", async () => {
  const name = unique('collecting');
  const [first, erased, last] = range(3).map(() => unique('member'));
  await sharedApi.publish(name, [hooks.step('a', name, {}, '{{ events | map: "subject" }}')], {
    collect: { for: '1 day' },
  });
  await sharedApi.send([first, erased, last].map((subject) => ({ type: name, subject })));
  await until(
    'they have joined',
    async () => (await sharedApi.list('/v1/event-log', { subject: last }))[0]?.effects.length,
  );
  await deletePastBacklog(sharedApi, `/v1/subjects/${erased}?erase=true`);
  await until('it is done', async () => (await sharedApi.get(`/v1/subjects/${erased}/erasure`)).status === 'done');
  const [wait] = await sharedApi.untilWaits({ workflow: name });
  await sharedApi.ok('POST', `/v1/waits/${wait.id}/run-now`);
  expect(await hooks.until(name)).toMatchObject([{ body: { n: [first, last] } }]);
});
