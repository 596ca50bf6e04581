import { afterAll, afterEach, beforeAll, beforeEach, expect, it, jest } from '@jest/globals';
import { Database } from '@morrow/database';
import { Signals } from '../attempts/signals.js';
import { Lease } from './lease.js';

let database: Database;
let lease: Lease;
let frozenMs: number;
let lapses: number;

beforeAll(async () => void (database = await Database.open({ memory: true })));
afterAll(() => database.close());

beforeEach(async () => {
  frozenMs = lapses = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => frozenMs);
  lease = new Lease(
    database,
    new Signals().on('lapsed', () => (lapses += 1)),
    { warn() {} } as never,
  );
  await lease.runOnce();
});
afterEach(() => {
  lease.lapse();
  jest.restoreAllMocks();
});

it('keeps a claim for as long as it is renewed', async () => {
  const claim = lease.openClaim()!;
  for (frozenMs = 0; frozenMs < 60_000; frozenMs += 5000) await lease.runOnce();
  expect([lease.holds(claim), lapses]).toEqual([true, 0]);
});

it('begins nothing after a short freeze until it is renewed', async () => {
  frozenMs = 7000;
  expect([lease.mayBegin, lease.openClaim()]).toEqual([false, undefined]);
  await lease.runOnce();
  expect([lease.mayBegin, lapses]).toEqual([true, 0]);
});

it('gives up its claims after a long freeze, and goes on under a new lease', async () => {
  const claim = lease.openClaim()!;
  frozenMs = 14_000;
  expect([lease.holds(claim), lease.confirm(claim)]).toEqual([false, false]);
  await lease.runOnce();
  expect([lease.holds(claim), lease.mayBegin, lapses]).toEqual([false, true, 1]);
});

it('gives up its claims when another executor has ended the lease', async () => {
  const claim = lease.openClaim()!;
  await database.query('delete from executor.leases');
  frozenMs = 3000;
  await lease.runOnce();
  expect([lease.holds(claim), lapses]).toEqual([false, 1]);
});

it('leaves to recovery a claim whose commit it never heard of', async () => {
  const [heard, unheard] = [lease.openClaim()!, lease.openClaim()!];
  expect(lease.confirm(heard)).toBe(true);
  expect(lease.doubtfulClaims()).toEqual([]);
  frozenMs = 11_000;
  expect(lease.doubtfulClaims()).toEqual([unheard]);
  expect(lease.confirm(unheard)).toBe(false);
});
