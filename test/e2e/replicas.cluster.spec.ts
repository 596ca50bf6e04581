import { setTimeout as sleep } from 'node:timers/promises';
import { sql, startStack, until } from '../stack/index.js';
import { mostWithin, range, told, useHooks } from './hooks.fixture.js';

const hooks = useHooks();
let stack;
let api;
beforeAll(async () => {
  const layout = [['ingest', 'timer', 'log'], ['resolver'], ['resolver'], ['executor'], ['executor']];
  stack = await startStack({ mode: 'cluster', layout });
  api = stack.api;
}, 400_000);
afterAll(() => stack?.stop());

const patient = { timeoutMs: 300_000, everyMs: 250 };
const ended = (workflow: string, count: number) =>
  until(
    `${count} runs have ended`,
    async () => (await api.list('/v1/runs', { workflow })).filter((run) => run.endedAt).length >= count,
    patient,
  );

it('lets exactly one of a cancel, Run now and the timer win, on whichever replica', async () => {
  await api.publish('race', [hooks.step('x', 'race', { delay: '9 days' })]);
  await api.send(range(100).map((n) => ({ type: 'race', subject: String(n), data: { n } })));
  const waits = await api.untilWaits({ workflow: 'race' }, 100);
  const outcomes = await Promise.all(
    waits.map(async ({ id, subject }) => {
      await api.ok('POST', `/v1/waits/${id}/reschedule`, { for: `${1 + (subject % 10) * 40} ms` });
      const verbs = subject % 2 ? ['cancel', 'run-now'] : ['run-now', 'cancel'];
      const answers = await Promise.all(verbs.map((verb) => api.call('POST', `/v1/waits/${id}/${verb}`)));
      expect(['200,409', '409,409']).toContain(String(answers.map(({ status }) => status).sort()));
      return { n: Number(subject), cancelled: answers[verbs.indexOf('cancel')].status === 200 };
    }),
  );
  await ended('race', 100);
  expect(hooks.numbers('race').sort()).toEqual(outcomes.flatMap(({ n, cancelled }) => (cancelled ? [] : [n])).sort());
}, 400_000);

it('never exceeds a throttle at the receiver', async () => {
  hooks.script('paced', ...range(20).map((n) => (n % 2 ? 500 : () => sleep(n * 10, 200))));
  await api.publish('paced', [
    hooks.step('x', 'paced', { throttle: { key: 'api', limit: 20, per: '1 second' }, retry: { backoff: '10 ms' } }),
  ]);
  await api.send(range(100).map((n) => ({ type: 'paced', data: { n } })));
  await ended('paced', 100);
  expect(hooks.hits('paced')).toHaveLength(110);
  expect(
    mostWithin(
      hooks.hits('paced').map(({ at }) => at),
      1000,
    ),
  ).toBeLessThanOrEqual(20);
}, 400_000);

it("never lets 200 find-or-create runs on one key overlap, though the holder's processes are killed", async () => {
  let exists = false;
  let killing;
  const find = () => {
    if (hooks.hits('find').length === 50) {
      killing = Promise.all([...stack.of('executor'), stack.of('resolver')[0]].map((morrow) => morrow.kill('SIGKILL')));
      return killing.then(() => 200);
    }
    return exists ? 200 : 404;
  };
  hooks.script('find', ...Array(300).fill(find));
  hooks.script('create', async () => (exists = await sleep(200, true)) && 201);
  const steps = [
    { id: 'find', http: { url: hooks.url('find'), body: { n: '{{ event.data.n }}' }, accept: [404] } },
    hooks.step('create', 'create', { if: 'steps.find.output.status == 404' }),
    hooks.step('leave', 'leave'),
  ];
  await api.publish('contact', [{ id: 'block', lock: 'contact', steps }]);
  await api.send(range(200).map((n) => ({ type: 'contact', data: { n } })));
  await until('the holder is killed', () => killing !== undefined, patient);
  await killing;
  await stack.start();
  await ended('contact', 200);

  // Each run's calls arrive as one unbroken stretch.
  const callers = hooks.all('find', 'create', 'leave').map((hit) => hit.body.n);
  expect(callers.filter((n, index) => n !== callers[index - 1]).sort((a, b) => a - b)).toEqual(range(200));
  expect(hooks.hits('create')).toHaveLength(1);
  expect(hooks.hits('find').length).toBeGreaterThan(200);
}, 600_000);

it('after an outage, lets the events in the backlog go before the waits that they change, and keeps a queue spaced', async () => {
  const cancelOn = [{ event: 'refund', match: 'data.n' }];
  await api.publish('order', [hooks.step('x', 'order', { delay: '9 days' })], { cancelOn });
  const approval = { id: 'ask', waitFor: { event: 'approval', match: 'data.n' } };
  await api.publish('approved', [approval, hooks.step('x', 'approved')], { cancelOn, trigger: { event: 'order' } });
  await api.publish('letter', [hooks.step('x', 'letter', { delay: '9 days', if: '!has(subject.off)' })]);
  await api.publish('leave', [{ id: 'tell', emit: { type: 'left', subject: '{{ event.data.who }}' } }]);
  await api.publish('left', [{ id: 'mark', set: { off: true } }]);
  await api.send(range(20).map((n) => ({ type: 'letter', subject: `reader-${n}`, data: { n } })));
  await api.publish('noise', [{ id: 'a', log: 'noise' }]);
  await api.publish('queued', [{ id: 'p', delay: { for: '1 second', queue: true } }]);
  await api.send(range(20).map((n) => ({ type: 'order', data: { n } })));
  for (const workflow of ['order', 'approved', 'letter']) await api.untilWaits({ workflow }, 20);
  // The whole backlog must be accepted by then, on a busy machine too.
  const dueAt = Date.now() + 30_000;
  for (const workflow of ['order', 'letter']) {
    await api.ok('POST', '/v1/waits/reschedule', { workflow, until: new Date(dueAt).toISOString() });
  }
  await Promise.all(stack.of('resolver').map((morrow) => morrow.kill('SIGKILL')));

  await api.send(range(4).map(() => ({ type: 'queued' })));
  for (let batch = 0; batch < 3; batch++) await api.send(range(1000).map(() => ({ type: 'noise', subject: 'busy' })));
  await api.send(range(10).map((n) => ({ type: 'refund', subject: 'busy', data: { n } })));
  await api.send(range(10).map((n) => ({ type: 'leave', subject: 'busy', data: { who: `reader-${n}` } })));
  await api.send(range(20).map((n) => ({ type: 'approval', data: { n } })));
  expect(Date.now()).toBeLessThan(dueAt);
  await sleep(dueAt + 500 - Date.now());
  await stack.start();

  for (const workflow of ['order', 'approved', 'letter']) {
    await ended(workflow, 20);
    expect([workflow, hooks.numbers(workflow).sort()]).toEqual([workflow, range(20).slice(10)]);
  }
  const runs = await api.untilEnded({ workflow: 'order' }, 20);
  expect(runs.filter((run) => told(run).x.endsWith('cancelled_by_event'))).toHaveLength(10);
  const left = (await api.untilEnded({ workflow: 'queued' }, 4)).map((run) => Date.parse(run.endedAt)).sort();
  expect(mostWithin(left, 970)).toBe(1);
}, 400_000);

it('makes one run for the newest of several missed ticks, however many replicas find it', async () => {
  const schedule = (missed: string) => ({ schedule: { cron: '0 0 1 1 *', missed, grace: '1 ms' } });
  for (const missed of ['latest', 'skip'])
    await api.publish(missed, [hooks.step('x', missed, {}, '{{ run.startedAt }}')], {
      trigger: schedule(missed),
      overlap: { policy: 'allow' },
    });
  const stored = () => sql(stack.env.DATABASE_URL, `select from resolver.timers where id like '%~tick'`);
  await until('both ticks are stored', async () => (await stored()).length === 2);
  // As if nothing had run for years. No timer is armed for that time, so it is the sweep that finds the ticks.
  const year = new Date().getUTCFullYear();
  const dueAt = Date.UTC(year - 2, 0);
  await sql(
    stack.env.DATABASE_URL,
    `with tick as (update resolver.timers set due_at = ${dueAt} where id like '%~tick')
     update resolver.entries set value = jsonb_set(value::jsonb, '{nextAt}', '${dueAt}') where collection = 'schedules'`,
  );
  const dropped = (name: string) =>
    until('ticks are dropped', async () => (await api.get(`/v1/schedules/${name}`)).dropped.length);
  expect([await dropped('latest'), await dropped('skip')]).toEqual([2, 3]);
  await ended('latest', 1);
  expect([hooks.numbers('latest'), hooks.numbers('skip')]).toEqual([[`${year}-01-01T00:00:00Z`], []]);
}, 400_000);

it('collects, caps, repeats and waits for any of several events exactly, while the replicas race', async () => {
  const [numbers, count] = ['{{ events | map: "data" | map: "n" }}', 120];
  const cap = { key: 'everyone', limit: 37, per: '1 hour' };
  const any = ['yes', 'no'].map((event) => ({ event, match: 'data.n' }));
  const on = { trigger: { event: 'many' } };
  await api.publish('digest', [hooks.step('x', 'digest', {}, numbers)], { ...on, collect: { for: '1 day', max: 20 } });
  for (const name of ['capped', 'capped-too']) await api.publish(name, [hooks.step('x', 'capped', { cap })], on);
  const round = hooks.step('x', 'rounds', {}, '{{ event.data.n }}.{{ index }}');
  await api.publish('rounds', [{ id: 'r', repeat: { every: '200 ms', times: 3 }, steps: [round] }], on);
  const answer = hooks.step('x', 'answers', {}, '{{ event.data.n }} {{ steps.w.output.event.type }}');
  await api.publish('answers', [{ id: 'w', waitFor: { any, since: 'w' } }, answer], on);

  // Each has a subject of its own, so they lie in all partitions, and are applied in no particular order.
  await api.send(range(count).map((n) => ({ type: 'many', subject: `m${n}`, data: { n } })));
  const answers = (n: number) => (n % 2 ? ['yes', 'no'] : ['no', 'yes']);
  await api.send(range(count).flatMap((n) => answers(n).map((type) => ({ type, subject: type + n, data: { n } }))));
  await ended('digest', count / 20);
  for (const name of ['capped', 'capped-too', 'rounds', 'answers']) await ended(name, count);

  expect(hooks.numbers('digest').sort((a, b) => a[0] - b[0])).toEqual(
    range(count / 20).map((digest) => range(20).map((n) => 20 * digest + n)),
  );
  expect(hooks.hits('capped')).toHaveLength(37);
  expect(hooks.numbers('rounds').sort()).toEqual(
    range(count)
      .flatMap((n) => range(3).map((index) => `${n}.${index}`))
      .sort(),
  );
  expect(hooks.numbers('answers').sort()).toEqual(
    range(count)
      .map((n) => `${n} ${answers(n)[0]}`)
      .sort(),
  );
}, 400_000);
