import { setTimeout as sleep } from 'node:timers/promises';
import { Morrow } from '@morrow/client';
import { runMorrow, until } from '../stack/index.js';
import { inSeconds, mostWithin, range, told, useHooks } from './hooks.fixture.js';
import { api as root, shared, unique, withOwnStack } from './stack.fixture.js';

const hooks = useHooks();
const port = () => new URL(hooks.url('')).port;

/** A pause reaches a whole workspace, so each test has its own. Its name is also the path that it calls. */
async function own() {
  const name = unique('pause');
  return { name, api: root.withKey((await root.ok('POST', '/v1/workspaces', { name })).key) };
}
const start = (api, count: number, data = {}) =>
  api.send(range(count).map((n) => ({ type: 'w', subject: `s${n}`, data: { n, ...data } })));
const pause = (api, scope: object) => api.ok('POST', '/v1/pauses', scope);
const unpause = (api, { id }, query = '') => api.ok('DELETE', `/v1/pauses/${id}${query}`);
const untilHeld = (api, count: number) =>
  until(`${count} are held`, async () => {
    const pauses = await api.list('/v1/pauses');
    return pauses.reduce((sum, { held }) => sum + held, 0) === count && pauses;
  });
const sorted = (numbers: number[]) => numbers.toSorted((a, b) => a - b);

it.concurrent(
  'holds, lists and cancels, and then releases oldest first at its rate, with new work behind',
  async () => {
    const { api, name } = await own();
    const steps = [hooks.step('x', name, { delay: { until: '{{ event.data.at }}' }, if: '!has(subject.off)' })];
    await api.publish('w', steps, { cancelOn: [{ event: 'refund', match: 'subject' }] });
    const made = await pause(api, { workflow: 'w', reason: 'Down for repairs' });
    expect(await pause(api, { workflow: 'w', reason: 'Down for repairs' })).toMatchObject({ id: made.id });
    const from = Date.now() + 1500;
    await api.send(range(10).map((n) => ({ type: 'w', subject: `s${n}`, data: { n, at: new Date(from - 30 * n) } })));
    expect(await untilHeld(api, 10)).toMatchObject([{ id: made.id, status: 'paused', workflow: 'w' }]);

    const waits = await api.list('/v1/waits', { pause: made.id });
    expect(waits).toMatchObject(Array(10).fill({ kind: 'held', reason: 'pause', pause: made.id, step: 'x' }));
    expect(await api.call('POST', `/v1/waits/${waits[0].id}/run-now`)).toMatchObject({
      status: 409,
      body: { code: 'held' },
    });
    expect(await api.ok('POST', '/v1/waits/run-now', { all: true })).toMatchObject({ count: 0 });
    expect(await api.get('/v1/waits/forecast')).toMatchObject({ waiting: 10, overdue: 0 });
    expect(await api.list('/v1/queues')).toEqual([]);
    expect(await unpause(api, made, '?dryRun=true')).toMatchObject({ dryRun: true, count: 10, examples: waits });

    expect(await api.ok('POST', '/v1/waits/cancel', { pause: made.id, subject: 's0' })).toMatchObject({ count: 1 });
    await api.ok('PUT', '/v1/subjects/s1', { off: true });
    await api.send({ type: 'refund', subject: 's2' });
    expect(hooks.hits(name)).toEqual([]);
    const endedAt = Date.now();
    expect(await unpause(api, made, '?perSecond=2')).toMatchObject({ status: 'releasing', perSecond: 2 });
    await api.send({ type: 'w', subject: 's10', data: { n: 10, at: inSeconds(0) } });

    const runs = await api.untilEnded({ workflow: 'w' }, 11);
    const order = waits.map(({ subject }) => Number(subject.slice(1))).filter((n) => n > 2);
    const byStart = runs.filter(({ status }) => status === 'completed').filter(({ subject }) => subject !== 's1');
    byStart.sort((a, b) => Date.parse(a.steps[0].startedAt) - Date.parse(b.steps[0].startedAt));
    expect(byStart.map(({ event }) => event.data.n)).toEqual([...order, 10]);
    expect(sorted(hooks.numbers(name))).toEqual(sorted([...order, 10]));
    for (const [index, { at }] of hooks.hits(name).entries())
      expect(at - endedAt).toBeGreaterThanOrEqual(500 * index - 20);
    const runOf = (subject: string) => runs.find((run) => run.subject === subject);
    expect(['s0', 's1', 's2'].map((subject) => told(runOf(subject)).x.split(' ').at(-1))).toEqual([
      'cancelled',
      'condition_unmet',
      'cancelled_by_event',
    ]);
    expect(runOf('s3').steps[0].notes).toContainEqual({
      code: 'paused',
      message: `Held by the pause ${made.id}: Down for repairs`,
    });
    expect(await api.list('/v1/pauses')).toEqual([]);
    expect(await api.get('/v1/waits/forecast')).toMatchObject({ waiting: 0 });
  },
);

it.concurrent.each([
  ['a workflow', () => ({ workflow: 'w' })],
  ['an endpoint', () => ({ endpoint: hooks.url('any/path') })],
])('lets nothing of %s begin once it has answered, in a race with the timer, and sends each once', async (_, scope) => {
  const { api, name } = await own();
  await api.publish('w', [hooks.step('x', name, { delay: { until: '{{ event.data.at }}' } })]);
  const from = Date.now() + 1500;
  // The first waits for Run now, so that one is held however slowly the pause is made.
  await api.send(range(200).map((n) => ({ type: 'w', data: { n, at: new Date(from + (15 * n || 3_600_000)) } })));
  await hooks.until(name);
  const made = await pause(api, scope());
  const pausedAt = Date.now();
  const [last] = await api.untilWaits({ dueAfter: new Date(from + 3_000_000).toISOString() });
  await api.ok('POST', `/v1/waits/${last.id}/run-now`);
  await until(
    'all are held or sent',
    async () => (await api.list('/v1/pauses'))[0].held + hooks.hits(name).length === 200,
  );
  const endedAt = Date.now();
  await unpause(api, made);
  const runs = await api.untilEnded({ workflow: 'w' }, 200);
  const begun = runs.flatMap(({ steps }) => steps[0].attempts).map(({ beganAt }) => Date.parse(beganAt));
  expect([begun.length, begun.filter((at) => at > pausedAt && at < endedAt - 20)]).toEqual([200, []]);
  expect(begun.some((at) => at >= endedAt - 20)).toBe(true);
  expect(sorted(hooks.numbers(name))).toEqual(range(200));
});

it.concurrent(
  'holds a retry, a replay and a later call at an endpoint, also behind a secret, and uses up nothing',
  async () => {
    const { api, name } = await own();
    const [retried, replayed, later] = ['retried', 'replayed', 'later'].map((path) => `${name}-${path}`);
    await api.ok('PUT', '/v1/secrets/HOOK', { value: hooks.url(retried), hosts: ['127.0.0.1'] });
    await api.publish('w', [{ id: 'x', http: { url: { secret: 'HOOK' } }, retry: { attempts: 2, backoff: '1 hour' } }]);
    await api.publish('failing', [hooks.step('x', replayed, {}, 1)]);
    hooks.script(retried, 503);
    hooks.script(replayed, 400);
    await api.send([{ type: 'w' }, { type: 'failing' }]);
    const [retry] = await api.untilWaits({ workflow: 'w' });
    await api.untilEnded({ workflow: 'failing' });

    const made = await pause(api, { endpoint: ` 127.0.0.1:${port()} ` });
    await api.ok('POST', `/v1/waits/${retry.id}/run-now`);
    await api.ok('POST', '/v1/actions/replay', { workflow: 'failing' });
    for (const key of ['kept', 'dropped'])
      await api.ok('PUT', `/v1/later/${key}`, { delay: '1 ms', http: { url: hooks.url(later), body: { n: key } } });
    await untilHeld(api, 4);
    expect(await api.ok('DELETE', '/v1/later/dropped')).toMatchObject({ status: 'cancelled' });
    expect(hooks.all(retried, replayed, later)).toHaveLength(2);

    await unpause(api, made);
    const [run] = await api.untilEnded({ workflow: 'w' });
    expect([run.status, run.steps[0].attempts.map(({ number }) => number)]).toEqual(['completed', [1, 2]]);
    for (const path of [retried, replayed])
      expect(new Set((await hooks.until(path, 2)).map(({ id }) => id)).size).toBe(1);
    await hooks.until(later);
    expect(hooks.numbers(later)).toEqual(['kept']);
  },
);

it.concurrent.each([
  ['its block', { workflow: 'w', step: 'each' }],
  ['its host', { endpoint: '127.0.0.1' }],
])('takes back what waits behind a throttle, by %s, and reads its condition again', async (_, scope) => {
  const { api, name } = await own();
  const step = hooks.step('x', name, { throttle: { limit: 1, per: '1 hour' }, if: '!has(subject.off)' }, '{{ item }}');
  await api.publish('w', [{ id: 'each', loop: range(4), steps: [step] }]);
  await start(api, 1);
  await hooks.until(name);
  const made = await pause(api, scope);
  await untilHeld(api, 3);
  await api.ok('PUT', '/v1/subjects/s0', { off: true });
  await unpause(api, made);
  const [run] = await api.untilEnded({ workflow: 'w' });
  expect(Object.values(told(run)).filter((each) => each === 'skipped paused released condition_unmet')).toHaveLength(3);
});

it.concurrent(
  'waits for the last of two pauses, of which one ends by itself, and drops a deleted workflow',
  async () => {
    const { api, name } = await own();
    for (const workflow of ['w', 'gone'])
      await api.publish(workflow, [hooks.step('x', name)], { trigger: { event: 'w' } });
    const [first] = [await pause(api, { all: true }), await pause(api, { endpoint: '127.0.0.1' })];
    await start(api, 3);
    await untilHeld(api, 6);
    await api.ok('DELETE', '/v1/workflows/gone');
    await unpause(api, first);
    await until(
      'the other holds them',
      async () => (await api.list('/v1/pauses')).map(({ held }) => held).join() === '3',
    );
    const { until: end } = await pause(api, { endpoint: '127.0.0.1', until: '1 second' });
    await api.untilEnded({ workflow: 'w' }, 3);
    expect(hooks.hits(name).map(({ at }) => at >= Date.parse(end) - 20)).toEqual([true, true, true]);
  },
);

it.concurrent(
  'lists those who wait for the lock of a held action, and cancels them all, over several pages',
  async () => {
    const { api, name } = await own();
    await api.publish('w', [hooks.step('x', name, { lock: 'crm' })]);
    const made = await pause(api, { workflow: 'w' });
    await start(api, 260);
    await until('all wait', async () => (await api.get('/v1/waits/forecast')).waiting === 260);
    const [waiter] = await api.list('/v1/waits', { subject: 's259' });
    expect(waiter).toMatchObject({ kind: 'held', reason: 'lock', step: 'x' });
    expect(await api.call('POST', `/v1/waits/${waiter.id}/run-now`)).toMatchObject({ body: { code: 'held' } });
    expect(await api.ok('POST', '/v1/waits/run-now', { all: true })).toMatchObject({ count: 0 });
    expect(await api.ok('POST', '/v1/waits/cancel', { workflow: 'w' })).toEqual({ count: 260, next: null });
    expect(await api.get('/v1/waits/forecast')).toMatchObject({ waiting: 0, overdue: 0 });
    await unpause(api, made);
    expect([await api.list('/v1/waits'), await api.list('/v1/queues'), hooks.hits(name)]).toEqual([[], [], []]);
  },
);

it.concurrent('makes one pause of equal requests that overlap', async () => {
  const { api } = await own();
  const made = await Promise.all(range(8).map(() => pause(api, { all: true })));
  expect([new Set(made.map(({ id }) => id)).size, (await api.list('/v1/pauses')).length]).toEqual([1, 1]);
});

it.concurrent('refuses what would hold nothing, and previews without pausing', async () => {
  const { api, name } = await own();
  await api.publish('w', [{ id: 'p', delay: '1 day' }, hooks.step('x', name), { id: 'l', log: 'done' }]);
  await api.publish('quiet', [{ id: 'p', delay: '1 day' }], { trigger: { event: 'w' } });
  await start(api, 12);
  await api.untilWaits({}, 24);
  const refusals = [
    [{}, 422],
    [{ workflow: 'W' }, 404],
    [{ workflow: 'w', step: 'y' }, 404],
    [{ workflow: 'w', step: 'p' }, 422],
    [{ endpoint: 'not a host' }, 422],
    [{ all: true, until: 'whenever' }, 422],
    [{ all: true, until: 'yesterday' }, 422],
    [{ all: true, reason: 'a\0' }, 422],
    [{ all: true, perSecond: 0 }, 422],
  ];
  for (const [body, status] of refusals)
    expect([body, (await api.call('POST', '/v1/pauses', body)).status]).toEqual([body, status]);
  const preview = async (scope: object) => {
    const { count, examples } = await pause(api, { ...scope, dryRun: true });
    return [count, examples.length];
  };
  expect(await preview({ all: true })).toEqual([24, 10]);
  expect(await preview({ workflow: 'w', step: 'x' })).toEqual([12, 10]);
  expect(await preview({ endpoint: 'crm.example' })).toEqual([12, 10]);
  expect(await preview({ endpoint: 'mail server' })).toEqual([0, 0]);
  expect(await api.list('/v1/pauses')).toEqual([]);

  const { id } = await pause(api, { all: true });
  expect(await root.call('DELETE', `/v1/pauses/${id}`)).toMatchObject({ status: 404 });
  expect(await unpause(api, { id })).toMatchObject({ status: 'ended', held: 0 });
});

it.concurrent('works from the client', async () => {
  const { api } = await own();
  const { pauses } = new Morrow({ url: shared.url, key: api.key });
  expect(await pauses.preview({ all: true })).toMatchObject({ dryRun: true, count: 0 });
  const made = await pauses.begin({ endpoint: 'HTTPS://CRM.example/hooks' });
  expect([made.endpoint, (await pauses.list().next()).value]).toEqual(['crm.example:443', made]);
  expect(await pauses.end(made.id, { perSecond: 5 })).toMatchObject({ status: 'ended', perSecond: 5 });
  expect((await api.list('/v1/audit')).slice(0, 2)).toMatchObject([
    { action: 'pause.end', target: made.id },
    { action: 'pause.begin', target: made.id, filter: { endpoint: made.endpoint } },
  ]);
});

it.concurrent('works from the command line', async () => {
  const { api, name } = await own();
  const morrow = async (...args: string[]) =>
    (await runMorrow(args, { env: { MORROW_URL: shared.url, MORROW_API_KEY: api.key } })).stdout;
  await api.publish('w', [hooks.step('x', name)]);
  const id = (await morrow('pause', '--workflow', 'w', '--step', 'x', '--until', 'tomorrow 9am')).trim();
  await start(api, 2);
  await untilHeld(api, 2);
  expect(await morrow('pauses')).toMatch(/paused +step x of w +2 .*T09:00:00Z/);
  expect(await morrow('unpause', id, '--dry-run')).toMatch(/^Would let 2 actions go.\n.*s\d\n.*s\d\n$/);
  expect(await morrow('unpause', id, '--per-second', '20')).toContain('Releasing 2 actions, at 20 a second.');
  await hooks.until(name, 2);
});

it(
  'is no lateness, outlives kill -9 in mid-release, and ends by itself while Morrow is down',
  () =>
    withOwnStack(
      async (stack) => {
        const { api } = stack;
        const metric = async (name: string) => {
          const text = await (await fetch(`${stack.processes[0].url}/metrics`)).text();
          return Number(new RegExp(`^${name} (.*)`, 'm').exec(text)![1]);
        };
        const [paced, timed] = [unique('paced'), unique('timed')];
        await api.publish('w', [hooks.step('x', paced, { delay: '1 ms' })]);
        await api.publish('timed', [hooks.step('x', timed)], {
          trigger: { event: 'w' },
          cancelOn: [{ event: 'refund', match: 'subject' }],
        });
        const [made] = [await pause(api, { workflow: 'w' }), await pause(api, { workflow: 'timed' })];
        await start(api, 40);
        await untilHeld(api, 80);
        await sleep(2600);
        expect(await metric('morrow_oldest_overdue_wait_seconds')).toBe(0);
        expect([await metric('morrow_pauses'), await metric('morrow_paused_actions')]).toEqual([2, 80]);
        expect(await metric('morrow_oldest_pause_seconds')).toBeGreaterThan(2.5);

        await unpause(api, made, '?perSecond=8');
        await hooks.until(paced, 3);
        await until('it is counted', () => metric('morrow_attempt_lateness_seconds_count'));
        const lateness = await metric('morrow_attempt_lateness_seconds_sum');
        expect(lateness / (await metric('morrow_attempt_lateness_seconds_count'))).toBeLessThan(2.5);
        await pause(api, { workflow: 'timed', until: '2 seconds' });
        await api.send(range(20).map((n) => ({ type: 'refund', subject: `s${n}` })));
        await stack.kill('SIGKILL');
        expect([hooks.hits(paced).length < 40, hooks.hits(timed)]).toEqual([true, []]);
        await stack.start();

        const runs = await api.untilEnded({ workflow: 'w' }, 40);
        await api.untilEnded({ workflow: 'timed' }, 40);
        expect(new Set(hooks.numbers(paced)).size).toBe(40);
        expect(new Set(hooks.hits(paced).map(({ id }) => id)).size).toBe(40);
        expect(
          mostWithin(
            runs.map(({ steps }) => Date.parse(steps[0].startedAt)),
            1000,
          ),
        ).toBeLessThanOrEqual(9);
        expect(sorted(hooks.numbers(timed))).toEqual(range(40).slice(20));
        expect([await metric('morrow_pauses'), await metric('morrow_oldest_pause_seconds')]).toEqual([0, 0]);
      },
      { layout: [['ingest', 'resolver', 'timer', 'executor', 'log']] },
    ),
  200_000,
);
