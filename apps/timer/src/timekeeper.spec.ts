import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { Database } from '@morrow/database';
import fc from 'fast-check';
import { ALL_SHARDS, owner, storedIds, T0, timer } from './timer.fixture.js';
import { READ } from './timer.store.js';

const SMALL = { capacity: 12, read: 4, send: 3 };
const DAY_MS = 86_400_000;
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
let database: Database;

beforeAll(async () => void (database = await Database.open({ memory: true })));
beforeEach(() => database.query('delete from timer.pages'));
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
    await a.order([timer('a', 1500)]);
  };
  await a.at(1000);
  await a.at(1499);
  expect(a.keeper.loaded).toBe(1);
  await a.at(1500);
  expect(a.ids()).toEqual(['timer-a']);
});

it("fires a workspace's timer while another's flood fills the wheel and is backed up", async () => {
  const a = owner(database, SMALL);
  a.isBackedUp = true;
  await a.order(many(50, (index) => timer(`flood-${index}`, 1000 * (index % 2))));
  await a.order([{ ...timer('quiet', 5000), workspace: 'other' }]);
  for (const ms of [1000, 3000, 5000]) await a.at(ms);
  expect(a.fired).toMatchObject([{ workspace: 'other', firedAt: T0 + 5000 }]);
});

/** Gives the resolver a timer for each timer. */
const want = (timers) =>
  database.query(
    `insert into resolver.timers (id, workspace, generation, due_at, created_at, armed_at, listens)
     select id, 'default', 1, 0, 0, 0, false from unnest($1::text[]) id`,
    [timers.map(({ id }) => id)],
  );

it('stores timers that are scattered over months in a few pages, and fires each at its millisecond', async () => {
  const a = owner(database);
  const timers = many(250, (index) => timer(`far-${index}`, Math.floor(((index * 0.618034) % 1) * 60 * DAY_MS)));
  await want(timers);
  await a.order(timers);
  expect((await database.query('select from timer.pages')).length).toBeLessThan(20);
  const inOrder = timers.toSorted((x, y) => x.dueAt - y.dueAt);
  for (const { dueAt } of inOrder) for (const early of [2000, 0]) await a.at(dueAt - T0 - early);
  expect(a.fired).toEqual(inOrder.map((due) => ({ ...due, firedAt: due.dueAt })));
});

it('drops within a week the far timers whose waits have ended or moved', async () => {
  const a = owner(database);
  const [kept, ended] = [timer('kept', 3650 * DAY_MS), timer('ended', 3650 * DAY_MS)];
  await want([kept]);
  for (const order of [kept, ended, { ...kept, generation: 2 }]) await a.order([order]);
  await a.at(7 * DAY_MS);
  expect(await storedIds(database)).toEqual(['timer-kept']);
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
  for (const one of [timer(1, 10), timer(2, 20), timer(3, 9000)]) await a.order([one]);
  await b.at(0);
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
  for (const one of timers) await owner(database, SMALL, []).order([one]);
  for (const half of halves) await half.at(0);
  expect(halves.map((half) => half.fired.length > 0)).toEqual([true, true]);
  expect(halves.flatMap((half) => half.ids()).sort()).toEqual(timers.map(({ id }) => id).sort());
});

it('finds a page that a former owner stored after this one had looked', async () => {
  const a = owner(database);
  await a.at(0);
  await owner(database, SMALL, []).order([timer('a', 100)]);
  await a.at(1000);
  expect(a.ids()).toEqual(['timer-a']);
});

it('makes room in a full wheel for an earlier timer, and loses none of the later', async () => {
  const a = owner(database, SMALL);
  await a.at(0);
  for (let page = 0; page < 25; page++) await a.order(many(4, (index) => timer(4 * page + index, 2000)));
  await a.at(1);
  await a.order([timer('early', 50)]);
  await a.at(50);
  expect(a.ids()).toEqual(['timer-early']);
  await a.at(2000);
  expect(a.fired).toHaveLength(101);
  expect(new Set(a.ids()).size).toBe(101);
  expect(a.mostLoaded).toBeLessThanOrEqual(SMALL.capacity + SMALL.read);
});

it('fires every timer once, oldest first and in the first pass at which it is due', async () => {
  const delay = fc.oneof(fc.integer({ min: -50, max: 40_000 }), fc.constantFrom(0, 1000));
  const round = fc.record({
    stepMs: fc.integer({ min: 0, max: 2500 }),
    delays: fc.array(delay, { maxLength: 25, size: 'max' }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { maxLength: 6 }), async (rounds) => {
      const a = owner(database);
      const armed = [];
      let now = 0;
      for (const { stepMs, delays } of [...rounds, { stepMs: 41_000, delays: [] }]) {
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

it('reads without touching the pages that lie further out', async () => {
  await database.query(
    `insert into timer.pages select ${T0} + n, gen_random_uuid(), 1, 0, false, 'default', '[]' from generate_series(1, 20000) n`,
  );
  const [row] = await database.query(`explain (analyze, buffers, format json) ${READ.sql}`, [
    false,
    T0 + 100,
    ALL_SHARDS,
    [],
    5000,
    [],
    [],
  ]);
  const { Plan: plan } = row['QUERY PLAN'][0];
  expect(plan['Shared Hit Blocks'] + plan['Shared Read Blocks']).toBeLessThan(20);
});
