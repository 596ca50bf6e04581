import { afterAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { Bus, SHARDS } from '@morrow/messaging';
import { until } from '../../../test/stack/until.js';
import { ResolverConsumer } from './resolver.consumer.js';
import { startResolver } from './resolver.fixture.js';
import { ListeningTimers } from './upkeep/listening-timers.service.js';
import { dueTimers } from './upkeep/overdue.store.js';
import { expireEntries } from './upkeep/retention.store.js';
import { TimerRunner } from './upkeep/timer.runner.js';

// What could be multiplied by workflows, listeners or runs is counted in rows, bytes and transactions.

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
const { database, sent } = resolver;
afterAll(() => resolver.close());
beforeEach(async () => {
  await database.query('truncate resolver.runs, resolver.timers, resolver.entries');
  sent.actions.length = 0;
});

const ALL_SHARDS = Array.from({ length: SHARDS }, (_, shard) => shard);
const MB = 1_000_000;
const text = 'x'.repeat(100_000);
const pause = { id: 'p', delay: '1 day' };
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const one = async (sql) => Object.values((await database.query(sql))[0])[0];
const send = async (...events) => resolver.deliver('triggers', await resolver.triggers(events));
const sharedEvents = () => one(`select count(*) from resolver.entries where collection = 'events'`);
const storedBytes = () =>
  one(`select (select coalesce(sum(length(state) + length(run_start)), 0) from resolver.runs)
            + (select coalesce(sum(length(value)), 0) from resolver.entries)`);
/** Changes when any run is written, or even locked. */
const runVersions = () => one(`select string_agg(xmin || '/' || xmax, ' ' order by id) from resolver.runs`);
let years = 0;
const inAYear = () => expireEntries(database, database.now() + ++years * 365 * 86_400_000);

async function publishMany(name, count, steps, more = { trigger: { event: name } }) {
  for (let n = 0; n < count; n++) await resolver.publish(`${name}-${n}`, steps, more);
}

describe('an event that many share', () => {
  it('is stored once for 200 runs, in transactions that do not grow with them', async () => {
    await publishMany('wide', 200, [pause]);
    await send(...times(30, (n) => ({ type: 'wide', subject: `s${n}`, data: { text } })));
    const sizes = await database.query('select count(*) from resolver.runs group by xmin::text');
    expect([sizes.reduce((sum, { count }) => sum + count, 0), await sharedEvents()]).toEqual([6000, 30]);
    expect(Math.max(...sizes.map(({ count }) => count))).toBeLessThan(2500);
    expect(await storedBytes()).toBeLessThan(30 * text.length + 6000 * 1000);
  });

  it('is stored once for 200 listeners, and cancels a run that started before it and is read after it', async () => {
    const cancelOn = [{ event: 'undo', match: 'subject', if: 'size(incoming.data.text) > 5' }];
    await publishMany('heeds', 200, [pause], { cancelOn });
    const [start, undo] = await resolver.triggers([
      { type: 'heeds-7', subject: 's' },
      { type: 'undo', subject: 's', data: { text } },
    ]);
    await resolver.deliver('triggers', [undo]);
    expect(await storedBytes()).toBeLessThan(2 * text.length);
    await resolver.deliver('triggers', [start]);
    expect(await resolver.runs('heeds-7')).toMatchObject([{ status: 'cancelled' }]);
  });

  it('is whole in templates and in the log, and goes with the last run that has it', async () => {
    await publishMany('pair', 2, [
      { id: 'say', delay: '1 day', log: '{{ event.data.text | size }} {{ event.data.n }}' },
    ]);
    await send({ type: 'pair', data: { text, n: 7 } });
    await inAYear();
    for (const workflow of ['pair-0', 'pair-1']) await resolver.call('POST', '/v1/waits/run-now', { workflow });
    await inAYear();
    for (const workflow of ['pair-0', 'pair-1']) {
      expect(await sharedEvents()).toBe(1);
      const [{ id }] = await resolver.runs(workflow);
      const { body } = await resolver.call('GET', `/v1/runs/${id}`);
      expect([body.event.data, body.event.shared]).toEqual([{ text, n: 7 }, undefined]);
      expect(JSON.stringify(body.steps)).toContain('100000 7');
      await resolver.call('DELETE', `/v1/runs/${id}`);
      await expireEntries(database, database.now());
    }
    expect(await sharedEvents()).toBe(0);
  });

  it('is the output of the waitFor steps that it ends, for as long as an older run goes on', async () => {
    const steps = [
      { id: 'hear', waitFor: { event: 'answer', match: 'subject' } },
      { id: 'say', delay: '1 day', log: '{{ steps.hear.output.event.data.text | size }}' },
    ];
    await publishMany('asks', 20, steps);
    await send({ type: 'asks', subject: 's' }, { type: 'answer', subject: 's', data: { text } });
    await until(
      'all have heard',
      async () => (await resolver.call('GET', '/v1/waits?step=say')).body.items.length === 20,
    );
    await inAYear();
    expect(await storedBytes()).toBeLessThan(2 * text.length);
    await resolver.call('POST', '/v1/waits/run-now', { step: 'say' });
    const [{ id }] = await resolver.runs('asks-3');
    expect(JSON.stringify((await resolver.call('GET', `/v1/runs/${id}`)).body.steps)).toContain('"100000"');
    await inAYear();
    expect(await sharedEvents()).toBe(0);
  });

  it('outlives its other runs while a forEach has runs yet to start', async () => {
    await resolver.call('PUT', '/v1/subjects/each', { chosen: true });
    await resolver.publish('fan', [{ id: 'say', log: '{{ event.data.text | size }}' }], {
      forEach: 'has(subject.chosen)',
    });
    const [trigger] = await resolver.triggers([{ type: 'fan', data: { text } }]);
    const messages = [{ ...trigger, event: { ...trigger.event, id: 'an "odd" \\ id' } }];
    await database.transaction(async (tx) => {
      await resolver.get(ResolverConsumer).triggers({ messages, tx });
      tx.beforeCommit(() => expireEntries(tx, Number.MAX_SAFE_INTEGER - 86_400_000));
    });
    const [{ id }] = await until('it has run', async () => ((runs) => runs.length && runs)(await resolver.runs('fan')));
    expect(JSON.stringify((await resolver.call('GET', `/v1/runs/${id}`)).body.steps)).toContain('"100000"');
  });

  it('is never taken for empty once it is gone', async () => {
    await publishMany('lost', 2, [{ id: 'say', delay: '1 day', log: '{{ event.data | json }}' }]);
    await send({ type: 'lost', data: { text } });
    await database.query(`delete from resolver.entries where collection = 'events'`);
    await resolver.call('POST', '/v1/waits/run-now', { workflow: 'lost-0' });
    expect((await resolver.runs('lost-0'))[0].status).not.toBe('completed');
  });

  it('is not kept if it starts nothing', async () => {
    await publishMany('picky', 2, [pause], { trigger: { event: 'picky', if: 'false' } });
    await send({ type: 'picky', data: { text } });
    expect(await sharedEvents()).toBe(0);
  });
});

it('applies an event that is too much for one transaction in several, once and before the next, also after a crash', async () => {
  await publishMany('heavy', 60, [
    { id: 'x', http: { url: 'https://api.example/{{ event.data.n }}', body: '{{ event.data }}' } },
  ]);
  const messages = await resolver.triggers(times(2, (n) => ({ type: 'heavy', subject: 's', data: { text, n } })));
  const again = jest.fn();
  await database.transaction((tx) => resolver.get(ResolverConsumer).triggers({ messages: [messages[0]], tx, again }));
  expect(again).toHaveBeenCalled();
  const sends = jest.spyOn(resolver.get(Bus), 'send');
  await resolver.deliver('triggers', [...messages, ...messages]);
  const bytes = sends.mock.calls.map(([, , list]) => JSON.stringify(list).length);
  sends.mockRestore();
  expect(sent.actions.map(({ request }) => request.url.at(-1)).join('')).toBe('0'.repeat(60) + '1'.repeat(60));
  expect(new Set(sent.actions.map(({ workflow, request }) => workflow + request.url)).size).toBe(120);
  expect(Math.max(...bytes)).toBeLessThan(5 * MB);
  expect(await one(`select count(*) from resolver.entries where collection = 'begun'`)).toBe(0);
});

it('times out no run that an event has yet to reach, however its timers are split', async () => {
  await resolver.publish('crowd', [{ id: 'hear', waitFor: { event: 'go', match: 'subject', timeout: '1 day' } }]);
  await send(...times(300, () => ({ type: 'crowd', subject: 's' })));
  const due = (by) => dueTimers(database, { workspace: 'default', listeningIn: ALL_SHARDS, by });
  const timeouts = await due(Number.MAX_SAFE_INTEGER);
  // The loop is kept from finding the event's job first.
  const loop = jest.spyOn(resolver.get(ListeningTimers), 'runOnce').mockResolvedValue(Infinity);
  await send({ type: 'go', subject: 's' });
  // More than one transaction takes.
  const timers = [...(await due(database.now() + 1000)), ...timeouts, ...timeouts];
  const { isBehind } = await resolver.get(TimerRunner).fire(timers, timeouts.at(-1).dueAt);
  loop.mockRestore();
  expect([timers.length, isBehind]).toEqual([601, true]);
  expect(await one('select count(*) from resolver.runs')).toBe(100);
});

it('reads large subjects a few at a time', async () => {
  await resolver.publish('reads', [{ id: 'x', delay: '1 day', if: 'has(subject.text)', log: 'x' }]);
  await database.query(
    `insert into resolver.entries (workspace, collection, key, value)
     select 'default', 'subjects', 's' || n, '{"text":"' || repeat('x', 250000) || '"}' from generate_series(0, 99) n`,
  );
  await send(...times(100, (n) => ({ type: 'reads', subject: `s${n}` })));
  const sizes = (await database.query('select count(*) from resolver.runs group by xmin::text')).map(
    ({ count }) => count,
  );
  expect([sizes.reduce((a, b) => a + b), Math.max(...sizes) * 250_000 < 17 * MB]).toEqual([100, true]);
});

it('cancels large runs a few at a time when their subject is deleted', async () => {
  // A run with a loop keeps its event in its own row.
  await resolver.publish('bulky', [pause, { id: 'each', loop: [1], steps: [{ id: 'x', log: 'x' }] }]);
  await send(...times(100, () => ({ type: 'bulky', subject: 'gone', data: { text: text + text } })));
  await resolver.call('DELETE', '/v1/subjects/gone');
  await until('all are cancelled', async () => (await one('select count(*) from resolver.runs')) === 0);
  expect(await one(`select count(distinct xmin::text) from log.runs where workflow = 'bulky'`)).toBeGreaterThan(1);
  expect(await resolver.deadLetters()).toEqual([]);
});

describe('many runs on one subject', () => {
  const until2030 = (timezone) => ({ id: 'p', delay: { until: '2030-01-01 09:00', timezone } });
  const dueAts = async (workflow) =>
    (await database.query('select distinct due_at from resolver.runs where workflow = $1', [workflow])).map(
      ({ due_at }) => new Date(due_at).getUTCHours(),
    );

  it('are not touched by a change to an attribute that they do not read, and move with one that they do', async () => {
    await resolver.call('PUT', '/v1/subjects/s', { zone: 'UTC', work: { zone: 'UTC' } });
    await resolver.publish('home', [until2030('{{ subject.zone }}')]);
    await resolver.publish('work', [until2030('{{ subject.work.zone }}')]);
    await send(...times(500, (n) => ({ type: n % 2 ? 'home' : 'work', subject: 's' })));
    const before = await runVersions();
    await resolver.call('PATCH', '/v1/subjects/s', { name: 'Ada' });
    await resolver.call('PUT', '/v1/subjects/s', { work: { zone: 'UTC' }, zone: 'UTC' });
    expect([await runVersions(), await resolver.rows('timers')]).toEqual([before, []]);

    await resolver.publish('any', [until2030("{% assign name = 'zone' %}{{ subject[name] }}")]);
    await send({ type: 'any', subject: 's' });
    await resolver.call('PATCH', '/v1/subjects/s', { zone: 'Asia/Tokyo' });
    await until('the jobs are done', async () => (await resolver.rows('timers')).length === 0);
    expect([await dueAts('home'), await dueAts('any'), await dueAts('work')]).toEqual([[0], [0], [9]]);
  });

  it.each([
    ['a list of paths', { match: ['subject', 'data.i'] }],
    ['a list with a value', { match: ['subject', { path: 'data.i', equals: '{{ event.data.i }}' }] }],
    ['a condition', { match: 'subject', if: 'incoming.data.i == event.data.i' }],
  ])('lose only the one that an event cancels by %s, and no other is opened', async (name, listener) => {
    const type = name.replaceAll(' ', '-');
    await resolver.publish(type, [pause], { cancelOn: [{ event: `un-${type}`, ...listener }] });
    await send(...times(450, (i) => ({ type, subject: 's', data: { i } })));
    await send(
      { type: `un-${type}`, subject: 'other', data: { i: 3 } },
      { type: `un-${type}`, subject: 's', data: { i: 444 } },
    );
    await until('the jobs are done', async () => (await resolver.rows('timers')).length === 0);
    const left = await database.query(`select run_start as "runStart", xmax::text from resolver.runs`);
    expect([left.length, left.filter(({ runStart, xmax }) => runStart.includes(':444}') || xmax !== '0')]).toEqual([
      449,
      [],
    ]);
  });
});

it('lets concurrent calls share transactions, and answers each for itself', async () => {
  const call = (n) => ({ delay: n === 5 ? '11 years' : `${n + 1} days`, http: { url: 'https://api.example/' } });
  const answers = await Promise.all(times(32, (n) => resolver.call('PUT', `/v1/later/k${n}`, call(n))));
  expect(answers.map(({ status, body }) => body.key ?? status)).toEqual(times(32, (n) => (n === 5 ? 422 : `k${n}`)));
  expect(await one('select count(distinct xmin::text) from resolver.runs')).toBeLessThan(16);
});
