import { afterAll, beforeEach, expect, it, jest } from '@jest/globals';
import { Bus } from '@morrow/messaging';
import { formatInstant } from '@morrow/time';
import { until } from '../../../test/stack/until.js';
import { Decider } from './deciding/decider.service.js';
import { startResolver } from './resolver.fixture.js';
import { Retention } from './upkeep/retention.service.js';
import { Sweep } from './upkeep/sweep.service.js';
import { findWaits } from './waits/waits.store.js';

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
const { sent, database } = resolver;
afterAll(() => resolver.close());
beforeEach(async () => {
  await database.query('truncate resolver.runs, resolver.timers, resolver.entries, resolver.seen, log.dead_letters');
  for (const messages of Object.values(sent)) messages.length = 0;
});

const call = (more = {}) => ({ id: 'x', http: { url: 'https://api.example/' }, ...more });
const state = () => Promise.all(['runs', 'timers', 'entries'].map(resolver.rows));
const backdateTimers = () => database.query('update resolver.runs set due_at = due_at - 40 * 86400000::bigint');
const answer = ({ workspace, run, step, number }) => ({
  workspace,
  run,
  step,
  number,
  beganAt: 0,
  endedAt: 0,
  outcome: { kind: 'answered', status: 200, headers: {}, body: '' },
});

it('changes nothing when a batch of any kind comes again', async () => {
  await resolver.publish('again', [call({ delay: { for: '1 day', queue: true } }), { id: 'p', delay: '9 days' }]);
  const effects = async () => [
    await state(),
    sent.actions.length,
    (await resolver.call('GET', '/v1/stats')).body.lateness,
    [...sent.timers],
  ];
  async function twice(topic: string, messages: object[]) {
    await resolver.deliver(topic, [...messages, ...messages]);
    const before = await effects();
    await resolver.deliver(topic, messages);
    expect(await effects()).toEqual(before);
  }
  await twice('triggers', await resolver.triggers([{ type: 'again' }]));
  await twice('due', [...sent.timers]);
  await twice('results', sent.actions.map(answer));
  expect(sent.actions).toHaveLength(1);
  expect(await resolver.runs('again')).toMatchObject([{ steps: [{ status: 'completed' }, { status: 'delayed' }] }]);
});

it('ignores the timer of a wait that has moved, and writes nothing for it', async () => {
  await resolver.publish('moved', [call({ delay: '1 day' })]);
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'moved' }]));
  const [first] = sent.timers;
  await resolver.call('POST', `/v1/waits/${first.id}/reschedule`, { for: '2 days' });
  const versions = () => database.query('select ctid::text, due_at from resolver.runs');
  const before = await versions();
  await resolver.deliver('due', [first]);
  expect(sent.actions).toEqual([]);
  expect(await versions()).toEqual(before);
});

it('sweeps up a wait whose timer was lost, and an attempt that was never answered', async () => {
  await resolver.publish('lost', [call({ delay: '1 day' })]);
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'lost' }]));
  for (const count of [1, 2]) {
    await backdateTimers();
    await resolver.get(Sweep).runOnce();
    await resolver.settled();
    expect(sent.actions).toMatchObject(Array(count).fill({ number: 1, actionId: sent.actions[0].actionId }));
  }
  await resolver.deliver('results', [answer(sent.actions[0])]);
  expect(await state()).toEqual([[], [], []]);
});

it('decides runs with large events a few at a time, and loses none', async () => {
  await resolver.publish('large', [call({ delay: '1 day' })]);
  const events = Array.from({ length: 70 }, () => ({ type: 'large', data: { text: 'x'.repeat(250_000) } }));
  await resolver.deliver('triggers', await resolver.triggers(events));
  const send = jest.spyOn(resolver.get(Bus), 'send');
  await resolver.deliver('due', [...sent.timers]);
  const batches = send.mock.calls.filter(([, topic, messages]) => topic === 'actions' && messages.length > 0);
  send.mockRestore();
  expect(Math.max(...batches.map(([, , messages]) => messages.length))).toBeLessThanOrEqual(35);
  expect([sent.actions.length, await resolver.deadLetters()]).toEqual([70, []]);
});

it('lets a cancel count that was applied before the event that starts its run', async () => {
  await resolver.publish('order', [call({ delay: '1 ms' })], { cancelOn: [{ event: 'refund', match: 'data.n' }] });
  const [kept, refunded, refund] = await resolver.triggers(
    [1, 2, 2].map((n, index) => ({ type: index < 2 ? 'order' : 'refund', data: { n } })),
    database.now() - 50,
  );
  await resolver.deliver('triggers', [refund]);
  await resolver.deliver('triggers', [kept, refunded]);
  await until('the other run is released', () => sent.actions.length > 0);
  await resolver.settled();
  const statuses = Object.fromEntries((await resolver.runs('order')).map((run) => [run.eventId, run.status]));
  expect(statuses).toEqual({ [kept.event.id]: 'running', [refunded.event.id]: 'cancelled' });
});

it('remembers a cancel for a start that comes days later, as from a dead letter', async () => {
  await resolver.publish('late', [call()], { cancelOn: [{ event: 'undo', match: 'subject' }] });
  const [start, undo] = await resolver.triggers(['late', 'undo'].map((type) => ({ type, subject: 'u1' })));
  await resolver.deliver('triggers', [undo]);
  await database.query('update resolver.entries set expires_at = expires_at - 29 * 86400000::bigint');
  await resolver.get(Retention).runOnce(new AbortController().signal);
  await resolver.deliver('triggers', [start]);
  expect([sent.actions, (await resolver.runs('late'))[0].status]).toEqual([[], 'cancelled']);
});

it('sets aside an update that makes a subject too large, and applies the rest of its batch', async () => {
  const update = (data: object) => ({ type: 'morrow.subject.updated', subject: 'u1', data });
  const large = 'x'.repeat(200_000);
  await resolver.deliver(
    'triggers',
    await resolver.triggers([update({ a: large }), update({ b: large }), update({ a: null, c: 1 })]),
  );
  expect(await resolver.deadLetters()).toMatchObject([{ reason: expect.stringContaining('256 KiB') }]);
  expect((await resolver.call('GET', '/v1/subjects/u1')).body).toEqual({ c: 1 });
});

it("keeps a subject's digits, odd characters and odd keys", async () => {
  const attributes = '{"n":12345678901234567890,"__proto__":{"a":1},"text":"\\u0000\\ud800"}';
  await resolver.call('PUT', '/v1/subjects/odd', attributes);
  expect((await resolver.call('PATCH', '/v1/subjects/odd', '{"__proto__":{"b":2}}')).text).toBe(
    attributes.replace('"a":1', '"a":1,"b":2'),
  );
  expect((await resolver.call('PUT', '/v1/subjects/odd', [1])).status).toBe(422);
});

it('forgets old ids and events, but not an event that an unfinished run may yet wait for', async () => {
  const steps = [
    { id: 'p', delay: '5 years' },
    { id: 'w', waitFor: { event: 'reply', match: 'subject', timeout: '1 day' } },
  ];
  await resolver.publish('patient', steps);
  const reply = { type: 'reply', subject: 'u1' };
  await resolver.deliver('triggers', await resolver.triggers([reply], database.now() - 10));
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'patient', subject: 'u1' }, reply]));
  await database.query('update resolver.entries set expires_at = 1 where expires_at is not null');
  for (const left of [3, 0]) {
    await database.query('update resolver.seen_since set at = 1');
    await resolver.get(Retention).runOnce(new AbortController().signal);
    expect([await resolver.rows('seen'), (await resolver.rows('seen_before')).length]).toEqual([[], left]);
  }
  expect(await resolver.rows('entries')).toMatchObject([{ kept_for: 'patient' }]);

  await resolver.call('POST', '/v1/waits/run-now', { workflow: 'patient' });
  await until('the run has ended', async () => (await resolver.runs('patient'))[0].endedAt);
  expect(await resolver.runs('patient')).toMatchObject([{ status: 'completed' }]);
});

it.each(['seen', 'seen_before'])('knows an id in %s for the retention period, and no longer', async (table) => {
  await resolver.publish(table.replace('_', '-'), [{ id: 'a', log: 'a' }]);
  const triggers = await resolver.triggers([{ type: table.replace('_', '-') }]);
  await resolver.deliver('triggers', triggers);
  if (table !== 'seen') {
    await database.query('update resolver.seen_since set at = 1');
    await resolver.get(Retention).runOnce(new AbortController().signal);
  }
  for (const [days, runs] of [
    [29, 1],
    [2, 2],
  ]) {
    await database.query(`update resolver.${table} set at = at - ${days} * 86400000::bigint`);
    await resolver.deliver('triggers', [...triggers, ...triggers]);
    expect(await resolver.runs(table.replace('_', '-'))).toHaveLength(runs);
  }
});

const COSTLY = '{% assign r = (1..event.data.n) %}{{ r.size }}';

it('splits a costly batch into short transactions, in order and with no dead letter', async () => {
  await resolver.publish('costly', [{ id: 'a', log: COSTLY }]);
  const subjects = [...'abcdef'];
  const events = subjects.map((subject) => ({ type: 'costly', subject, data: { n: 4_400_000 } }));
  await resolver.deliver('triggers', await resolver.triggers(events));
  expect(await resolver.deadLetters()).toEqual([]);
  expect((await resolver.runs('costly')).map((run) => run.subject)).toEqual(subjects);
  const commits = await database.query('select count(*) as events from resolver.seen group by xmin::text');
  expect(commits).toEqual([{ events: 2 }, { events: 2 }, { events: 2 }]);
});

it("lets other due waits pass a costly workflow's, and ends those too", async () => {
  await resolver.publish('slow', [{ id: 'a', delay: '1 day', log: COSTLY }]);
  await resolver.publish('quick', [{ id: 'a', delay: '2 days', log: 'now' }]);
  const events = ['slow', 'slow', 'slow', 'quick'].map((type) => ({ type, data: { n: 4_400_000 } }));
  await resolver.deliver('triggers', await resolver.triggers(events));
  await resolver.deliver('due', sent.timers.splice(0));
  const ended = () =>
    database.query(`select workflow from log.runs where workflow in ('slow', 'quick') order by page, line`);
  await until('all have ended', async () => (await ended()).length === 4);
  expect((await ended()).map(({ workflow }) => workflow)).toEqual(['slow', 'quick', 'slow', 'slow']);
});

it('decides a batch once when all that it took to be absent is, and again when something is there', async () => {
  await resolver.publish('once', [call({ delay: '1 day' })], { cancelOn: [{ event: 'undo', match: 'subject' }] });
  const passes = jest.spyOn(resolver.get(Decider), 'environment');
  const [start, late, undo] = await resolver.triggers([
    { type: 'once', subject: 'kept' },
    { type: 'once', subject: 'undone' },
    { type: 'undo', subject: 'undone' },
  ]);
  const passesOf = async (trigger) => {
    passes.mockClear();
    await resolver.get(Decider).commitOne({ kind: 'trigger', workspace: 'default', trigger });
    return passes.mock.calls.length;
  };
  expect([await passesOf(start), await passesOf(undo), await passesOf(late)]).toEqual([1, 1, 2]);
  passes.mockRestore();
  await resolver.settled();
  const statuses = (await resolver.runs('once')).map((run) => `${run.subject} ${run.status}`);
  expect(statuses).toEqual(['kept waiting', 'undone cancelled']);
});

it('counts a call, a reschedule and the wait after a step from the latest that the present can be', async () => {
  const latest = database.now() + 60_000;
  const clock = jest.spyOn(database, 'nowAtMost').mockReturnValue(latest);
  const inADay = formatInstant(latest + 86_400_000);
  const put = await resolver.call('PUT', '/v1/later/doubt', {
    delay: '24 hours',
    http: { url: 'https://api.example/' },
  });
  await resolver.publish('doubt', [
    { id: 'a', log: 'a' },
    { id: 'p', delay: '24 hours' },
  ]);
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'doubt' }]));
  const [wait] = (await resolver.call('GET', '/v1/waits?workflow=doubt')).body.items;
  const moved = await resolver.call('POST', `/v1/waits/${wait.id}/reschedule`, { for: '24 hours' });
  clock.mockRestore();
  expect([put.body.dueAt, wait.dueAt, moved.body.dueAt]).toEqual([inADay, inADay, inADay]);
});

it('lists waits soonest first, a page at a time, over more workflows than a page holds', async () => {
  const days = [5, 2, 7, 1, 4, 3, 6];
  for (const day of days) await resolver.publish(`in-${day}`, [call({ delay: `${day} days` })]);
  await resolver.deliver('triggers', await resolver.triggers([...days, 1, 1, 5].map((day) => ({ type: `in-${day}` }))));
  const listed = [];
  for (let page, after; (page = await findWaits(database, { workspace: 'default', after }, 2)).length > 0;) {
    listed.push(...page.map(({ workflow }) => Number(workflow.slice(3))));
    after = [page.at(-1).dueAt, page.at(-1).id];
  }
  expect(listed).toEqual([1, 1, 1, 2, 3, 4, 5, 5, 6, 7]);
});
