import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { issuePasses, recallPasses, takePasses, withdraw } from '@morrow/catalog';
import { Database, type Tx } from '@morrow/database';
import { freshDatabase } from '../../../test/stack/index.js';
import { withheld } from './attempts/attempt.js';
import { finishAttempts, insertAttempts, readResults, requeueAttempts } from './attempts/attempts.store.js';
import { claimQueued, findWithdrawn } from './dispatch/queue.store.js';
import { times, webhook } from './executor.fixture.js';
import { lockWaiters, passWaiters, throttleKeyOf } from './throttles/throttles.store.js';
import { findLostLeases } from './upkeep/recovery.store.js';
import { deleteFinished } from './upkeep/retention.store.js';
import { listQueues, listSwitches, lockExpired, lockWithdrawn } from './upkeep/sweep.store.js';

const EACH = 10_000;
const claim = { lease: 1, number: 1 };
const switches = { workflow: 'w', version: 1, steps: ['call'] };
const throttle = { key: 'k', limit: 5, perMs: 1000 };

const arrivals = (count: number, more = {}) =>
  times(count, () => {
    const attempt = webhook('http://host', {}, { switches, notAfter: 9e12, ...more });
    return { attempt, endpoint: 'host:80', body: '{}', claim };
  });
const endings = (rows) => rows.map((row) => withheld({ ...row, hasSlot: false }, 'expired', 0));

const [queued, throttled, claimed, finished] = [{}, { throttle }, {}, {}].map((more) => arrivals(EACH, more));
const few = <T>(rows: T[]) => rows.slice(5000, 5020);
const passes = queued.map(({ attempt: { run, actionId } }) => ({ run, id: actionId, alarm: '', rehearsal: '' }));
let server;
let database: Database;

beforeAll(async () => {
  server = await freshDatabase();
  database = await Database.open({ url: server.url });
  await database.query('alter table executor.attempts set (autovacuum_enabled = off)');
  await insertAttempts(database, [...queued, ...throttled]);
  await insertAttempts(database, [...claimed, ...finished], claim);
  await finishAttempts(database, endings(finished), [], 1);
  await withdraw(
    database,
    [...few(queued), ...finished].map(({ attempt }) => attempt),
    1,
  );
  await withdraw(database, [queued[0].attempt], 2);
  await issuePasses(database, passes);
});
afterAll(async () => {
  await database.close();
  await server.drop();
});

const ENTRIES_READ = `select sum(pg_stat_get_xact_tuples_returned(oid))::int as count from pg_class
                      where relname like 'attempts%' or relname like 'withdrawals%' or relname like 'passes%'`;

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
  insert: (tx) => insertAttempts(tx, [...arrivals(20), ...few(finished)], claim),
  finish: (tx) => finishAttempts(tx, endings(few(claimed)), [], 1),
  requeue: (tx) => requeueAttempts(tx, few(claimed)),
  results: (tx) => readResults(tx, few(finished)),
  claim: (tx) => claimQueued(tx, [{ endpoint: 'host:80', count: 20, weight: 1e6 }], claim),
  check: (tx) =>
    findWithdrawn(
      tx,
      few(queued).map(({ attempt }) => attempt),
    ),
  throttle: async (tx) =>
    passWaiters(tx, await lockWaiters(tx, [{ key: throttleKeyOf('default', 'k'), taken: 0 }], 200)),
  take: (tx) => takePasses(tx, few(passes), 1, Number.MAX_SAFE_INTEGER),
  recall: (tx) =>
    recallPasses(
      tx,
      few(passes).map(({ run }) => run),
    ),
  queues: (tx) => listQueues(tx, ''),
  switches: (tx) => listSwitches(tx),
  expired: (tx) => lockExpired(tx, Date.now()),
  withdrawn: (tx) => lockWithdrawn(tx, 2),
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
  expect(await entriesRead(scan, false)).toBeGreaterThanOrEqual(4 * EACH);
});
