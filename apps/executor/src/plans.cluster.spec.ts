import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { withdraw } from '@morrow/catalog';
import { Database, type Tx } from '@morrow/database';
import { freshDatabase } from '../../../test/stack/index.js';
import { insertResults, noteAdmitted, readResults } from './attempts/batches.store.js';
import { release } from './attempts/claims.store.js';
import { claimQueued, enqueue, findWithdrawn } from './attempts/queue.store.js';
import { lockWaiters, passWaiters, throttleKeyOf } from './attempts/throttles.store.js';
import { times, webhook } from './executor.fixture.js';
import { findLostLeases, takeAbandoned } from './upkeep/recovery.store.js';
import { deleteFinished } from './upkeep/retention.store.js';
import { listQueues, listSwitches, takeExpired, takeWithdrawn } from './upkeep/sweep.store.js';

const EACH = 10_000;
const claim = { lease: 2, number: 1 };
const switches = { workflow: 'w', version: 1, steps: ['call'] };
const throttle = { key: 'k', limit: 5, perMs: 1000 };

const arrivals = (count: number, more = {}) =>
  times(count, () => ({
    attempt: webhook('http://host', {}, { switches, notAfter: 9e12, ...more }),
    queueName: 'default/host:80',
  }));
const attemptsOf = (rows) => rows.map(({ attempt }) => attempt);

const [queued, throttled, finished] = [{}, { throttle }, {}].map((more) => arrivals(EACH, more));
const few = <T>(rows: T[]) => rows.slice(5000, 5020);
let server;
let database: Database;

beforeAll(async () => {
  server = await freshDatabase();
  database = await Database.open({ url: server.url });
  await database.query('alter table executor.attempts set (autovacuum_enabled = off)');
  await enqueue(database, [...queued, ...throttled]);
  await noteAdmitted(database, attemptsOf(finished), 1);
  await insertResults(database, new Map(finished.map(({ attempt }) => [attempt.batch, []])));
  await database.query(`insert into executor.claims select 1, n, '{0}', '[]' from generate_series(1, ${EACH}) n`);
  await withdraw(database, attemptsOf([...few(queued), ...finished]), 1);
  await withdraw(database, [queued[0].attempt], 2);
});
afterAll(async () => {
  await database.close();
  await server.drop();
});

const ENTRIES_READ = `select sum(pg_stat_get_xact_tuples_returned(oid))::int as count from pg_class
                      where relnamespace = 'executor'::regnamespace or relname like 'withdrawals%'`;

async function entriesRead(work: (tx: Tx) => Promise<unknown>, keyed: boolean) {
  const undo = new Error('undo');
  let count = NaN;
  const measure = async (tx: Tx) => {
    const read = async () => (await tx.query<{ count: number }>(ENTRIES_READ))[0].count;
    const before = await read();
    await work(tx);
    count = (await read()) - before;
    throw undo;
  };
  await expect(database.transaction(measure, { keyed })).rejects.toBe(undo);
  return count;
}

const statements: Record<string, (tx: Tx) => Promise<unknown>> = {
  admit: (tx) => noteAdmitted(tx, attemptsOf([...arrivals(20), ...few(finished)]), 2),
  release: (tx) =>
    release(
      tx,
      times(20, (number) => ({ claim: { lease: 1, number }, position: 0 })),
    ),
  abandoned: (tx) => takeAbandoned(tx, [7], []),
  results: (tx) => readResults(tx, few(finished)),
  claim: (tx) => claimQueued(tx, [{ queueName: 'default/host:80', count: 20, weight: 1e6 }], claim),
  check: (tx) =>
    findWithdrawn(
      tx,
      few(queued).map(({ attempt }) => attempt),
    ),
  throttle: async (tx) =>
    passWaiters(tx, await lockWaiters(tx, [{ key: throttleKeyOf('default', 'k'), taken: 0 }], 200)),
  queues: (tx) => listQueues(tx, ''),
  switches: (tx) => listSwitches(tx),
  expired: (tx) => takeExpired(tx, Date.now()),
  withdrawn: (tx) => takeWithdrawn(tx, 2),
  leases: (tx) => findLostLeases(tx),
  retention: (tx) => deleteFinished(tx, 0),
};

describe.each(['without', 'with'])('%s statistics, among 40,000 attempts', (statistics) => {
  beforeAll(() => (statistics === 'with' ? database.query('analyze') : undefined));

  it.each(Object.keys(statements))('%s reads only what it needs', async (name) => {
    for (const keyed of [false, true])
      expect([keyed, (await entriesRead(statements[name], keyed)) < 1000]).toEqual([keyed, true]);
  });
});

it('would notice a scan', async () => {
  const scan = (tx: Tx) => tx.query(`select from executor.attempts where body = 'none'`);
  expect(await entriesRead(scan, false)).toBeGreaterThanOrEqual(2 * EACH);
});
