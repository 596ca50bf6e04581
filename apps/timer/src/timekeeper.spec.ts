import { PASS_MS } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { ALL_SHARDS, owner, storedIds, T0, timer } from './timer.fixture.js';
import { DELETE, insertTimers, READ } from './timer.store.js';

const SMALL = { capacity: 12, rows: 4, page: 3 };
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
let database: Database;

beforeAll(async () => void (database = await Database.open({ memory: true })));
beforeEach(() => database.query('delete from timer.timers'));
afterAll(() => database.close());

it('fires at the due millisecond and not one before, then deletes the row', async () => {
  const a = owner(database);
  await a.order([timer('a', 60_000)]);
  await a.at(0);
  expect(a.keeper.loaded).toBe(0);
  await a.at(59_999);
  expect(a.fired).toEqual([]);
  expect(await a.keeper.fire()).toBe(1);
  await a.at(60_000);
  expect(a.fired).toEqual([{ ...timer('a', 60_000), firedAt: T0 + 60_000 }]);
  await a.at(61_000);
  expect(await storedIds(database)).toEqual([]);
  expect(a.fired).toHaveLength(1);
});

it('fires on time a timer that is stored just after its window was loaded', async () => {
  const a = owner(database);
  await a.at(0);
  await a.order([timer('a', 20)]);
  expect(await a.keeper.fire()).toBe(20);
  await a.at(20);
  expect(a.ids()).toEqual(['timer-a']);
});

it('fires on time a timer that is committed while a load is under way', async () => {
  const a = owner(database);
  await a.at(0);
  a.afterQuery = async () => {
    a.afterQuery = async () => {};
    await a.order([timer('a', 9500)]);
  };
  await a.at(1000);
  await a.at(9499);
  expect(a.keeper.loaded).toBe(1);
  await a.at(9500);
  expect(a.ids()).toEqual(['timer-a']);
});

it('warns once of a timer that asks for it, in the seconds before it is due', async () => {
  const a = owner(database);
  await a.at(0);
  const asking = (id, afterMs) => ({ ...timer(id, afterMs), warn: true });
  await a.order([asking('near', 500), asking('far', 60_000), asking('past', -1), timer('plain', 500)]);
  await a.at(1);
  await a.at(51_999);
  expect(a.keeper.loaded).toBe(1);
  expect(a.warned).toEqual(['timer-near']);
  for (const instant of [52_000, 55_000, 59_000]) await a.at(instant);
  expect(a.warned).toEqual(['timer-near', 'timer-far']);
});

it('fires a snoozed timer late, unless it is ordered again or gets a new owner', async () => {
  const a = owner(database);
  await a.at(0);
  const timers = ['snoozed', 'before', 'after'].map((id) => timer(id, 200));
  await a.order(timers);
  await a.order([...timers, timer('unknown', 200)].map((order) => ({ ...order, snooze: true })));
  await a.order([timers[1]]);
  await a.at(200);
  expect(a.ids()).toEqual(['timer-before']);
  await a.order([timers[2]]);
  await a.at(201);
  await a.at(199 + PASS_MS);
  expect(a.ids()).toEqual(['timer-before', 'timer-after']);
  const b = owner(database);
  await b.at(199 + PASS_MS);
  expect(b.ids()).toEqual(['timer-snoozed']);
  await a.at(200 + PASS_MS);
  expect(a.fired.at(-1)).toEqual({ ...timers[0], firedAt: T0 + 200 + PASS_MS });
  expect(a.snoozed).toEqual(['timer-snoozed']);
});

it('fires snoozed timers together, and none later than its pass ends', async () => {
  const a = owner(database);
  await a.at(0);
  const timers = [200, 300, 399, 400].map((afterMs) => timer(String(afterMs), afterMs));
  await a.order(timers);
  await a.order(timers.map((order) => ({ ...order, snooze: true })));
  for (const afterMs of [199, 200, 399, 400]) await a.at(afterMs + PASS_MS);
  expect(a.fired.map(({ firedAt }) => firedAt - T0 - PASS_MS)).toEqual([200, 200, 200, 400]);
});

it('takes redelivered orders, and obeys the last one for each timer', async () => {
  const a = owner(database);
  await a.at(0);
  const disarm = (order) => ({ ...order, disarm: true });
  const orders = [timer('a', 10), timer('a', 10), timer('b', 10), disarm(timer('b', 10)), timer('b', 30, 2)];
  await a.order([...orders, timer('c', 10), disarm(timer('unknown', 10))]);
  await a.order([...orders, disarm(timer('c', 10))]);
  expect(await storedIds(database)).toEqual(['timer-a', 'timer-b']);
  await a.at(30);
  expect(a.fired).toMatchObject([timer('a', 10), timer('b', 30, 2)]);
});

it('keeps the row while its message is not safe, and sends it again', async () => {
  const a = owner(database);
  await a.order([timer('a', 0)]);
  a.beforeSend = () => Promise.reject(new Error('no broker'));
  await expect(a.at(0)).rejects.toThrow('could not be sent');
  await expect(a.at(2000)).rejects.toThrow('could not be sent');
  await a.keeper.settle();
  expect(await storedIds(database)).toEqual(['timer-a']);
  a.beforeSend = async () => {};
  await a.at(2001);
  expect(a.ids()).toEqual(['timer-a']);
});

it('leaves due timers in their rows while the resolver is far behind, and keeps their order', async () => {
  const a = owner(database, SMALL);
  const timers = many(40, (index) => timer(100 + index, 0));
  await a.order(timers);
  a.isBackedUp = true;
  for (const instant of [0, 6000]) await a.at(instant);
  expect(a.fired).toEqual([]);
  a.isBackedUp = false;
  await a.at(6001);
  expect(a.ids()).toEqual(timers.map(({ id }) => id));
});

it('lets a new owner fire what was left, and two owners lose nothing', async () => {
  const [a, b] = [owner(database), owner(database)];
  await a.order([timer(1, 10), timer(2, 20), timer(3, 9000)]);
  await Promise.all([a.at(10), b.at(10)]);
  a.keeper.own([]);
  for (const instant of [20, 9000, 10_000]) await Promise.all([a.at(instant), b.at(instant)]);
  expect(a.ids()).toEqual(['timer-1']);
  expect(b.ids()).toEqual(['timer-1', 'timer-2', 'timer-3']);
  expect(await storedIds(database)).toEqual([]);
});

it('leaves other shards to their owners', async () => {
  const halves = [0, 1].map((half) =>
    owner(
      database,
      SMALL,
      ALL_SHARDS.filter((shard) => shard % 2 === half),
    ),
  );
  const timers = many(60, (index) => timer(index, 0));
  await insertTimers(database, timers);
  for (const half of halves) await half.at(0);
  expect(halves.map((half) => half.fired.length > 0)).toEqual([true, true]);
  expect(halves.flatMap((half) => half.ids()).sort()).toEqual(timers.map(({ id }) => id).sort());
});

it('sweeps up a row that a former owner stored behind the window', async () => {
  const a = owner(database);
  await a.at(0);
  await insertTimers(database, [timer('a', 100)]);
  await a.at(5000);
  expect(a.ids()).toEqual(['timer-a']);
});

it('makes room in a full wheel for an earlier timer, and loses none of the later', async () => {
  const a = owner(database, SMALL);
  await a.at(0);
  await a.order(many(100, (index) => timer(index, 2000)));
  await a.at(1);
  await a.order([timer('early', 50)]);
  await a.at(50);
  expect(a.ids()).toEqual(['timer-early']);
  await a.at(2000);
  expect(a.fired).toHaveLength(101);
  expect(new Set(a.ids()).size).toBe(101);
  expect(a.mostLoaded).toBe(SMALL.capacity);
});

it('fires every timer once, oldest first and in the first pass at which it is due', async () => {
  const delay = fc.oneof(fc.integer({ min: -50, max: 9000 }), fc.constantFrom(0, 1000));
  const round = fc.record({
    stepMs: fc.integer({ min: 0, max: 2500 }),
    delays: fc.array(delay, { maxLength: 25, size: 'max' }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { maxLength: 6 }), async (rounds) => {
      const a = owner(database, SMALL);
      const armed = [];
      let now = 0;
      for (const { stepMs, delays } of [...rounds, { stepMs: 10_000, delays: [] }]) {
        const timers = delays.map((delayMs, index) => timer(armed.length + index, now + delayMs));
        armed.push(...timers);
        await a.order(timers);
        const before = a.fired.length;
        await a.at((now += stepMs));
        const dueAts = a.fired.slice(before).map(({ dueAt }) => dueAt);
        expect(dueAts).toEqual(dueAts.toSorted((x, y) => x - y));
        expect(a.ids().sort()).toEqual(
          armed
            .filter(({ dueAt }) => dueAt <= T0 + now)
            .map(({ id }) => id)
            .sort(),
        );
      }
      await a.keeper.settle();
      expect(await storedIds(database)).toEqual([]);
    }),
    { seed: 7, numRuns: 30 },
  );
});

it('reads and deletes without touching the timers that lie further out', async () => {
  await insertTimers(
    database,
    many(20_000, (index) => timer(index, index)),
  );
  const pagesRead = async ({ sql }, params) => {
    const [row] = await database.query(`explain (analyze, buffers, format json) ${sql}`, params);
    const { Plan: plan } = row['QUERY PLAN'][0];
    expect(JSON.stringify(plan)).not.toMatch(/Seq Scan|"Sort"/);
    return plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
  };
  expect(await pagesRead(READ, [T0 + 10_000, '', 0, '', T0 + 20_000, ALL_SHARDS, 100])).toBeLessThan(20);
  expect(await pagesRead(DELETE, [[T0 + 5], ['timer-5'], [1], ['default']])).toBeLessThan(20);
});
