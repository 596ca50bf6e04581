import { hash } from 'node:crypto';
import { statement, type Queryable } from '@morrow/database';
import { IDLE_THROTTLE, type ThrottleState } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import type { AttemptId } from './attempt.js';

export interface StoredThrottle {
  key: string;
  state: ThrottleState;
}

/** `dueAt`: when to look at it again. None while it can only wait for a running attempt, whose end sets it. */
export interface ChangedThrottle extends StoredThrottle {
  dueAt?: Instant;
}

export interface Waiter extends AttemptId {
  key: string;
  limit: number;
}

interface Row {
  key: string;
  state: string;
}

/** A key is users' text of any length, which an index cannot take as it is. */
export const throttleKeyOf = (workspace: string, key: string): string =>
  hash('sha256', JSON.stringify([workspace, key]), 'base64url');

const fromRow = ({ key, state }: Row): StoredThrottle => ({ key, state: JSON.parse(state) as ThrottleState });

const LOCK = statement(
  'executor.lock-throttles',
  `insert into executor.throttles (key, state, due_at)
   select distinct key, $2::text, $3::bigint from unnest($1::text[]) as key order by key
   on conflict (key) do update set due_at = least(throttles.due_at, excluded.due_at)
   returning key, state`,
);

/** Makes them due, creating those that are missing. Locks are taken in key order, after those on attempts. */
export async function lockThrottles(tx: Queryable, keys: readonly string[], now: Instant): Promise<StoredThrottle[]> {
  return (await tx.query<Row>(LOCK, [keys, JSON.stringify(IDLE_THROTTLE), now])).map(fromRow);
}

const LOCK_DUE = statement(
  'executor.lock-due-throttles',
  `select key, state from executor.throttles where due_at <= $1 order by due_at limit $2 for update skip locked`,
);

export async function lockDueThrottles(tx: Queryable, now: Instant, limit: number): Promise<StoredThrottle[]> {
  return (await tx.query<Row>(LOCK_DUE, [now, limit])).map(fromRow);
}

const READ = statement('executor.read-throttles', `select key, state from executor.throttles where key = any($1)`);

export async function readThrottles(db: Queryable, keys: readonly string[]): Promise<StoredThrottle[]> {
  return keys.length === 0 ? [] : (await db.query<Row>(READ, [keys])).map(fromRow);
}

const NEXT_DUE = statement('executor.next-throttle', `select min(due_at) as at from executor.throttles`);

export async function nextThrottleDueAt(db: Queryable): Promise<Instant | undefined> {
  return (await db.query<{ at: Instant | null }>(NEXT_DUE))[0]?.at ?? undefined;
}

const SAVE = statement(
  'executor.save-throttles',
  `update executor.throttles t set state = g.state, due_at = g.due_at
   from unnest($1::text[], $2::text[], $3::bigint[]) as g(key, state, due_at)
   where t.key = g.key`,
);

export async function saveThrottles(tx: Queryable, throttles: readonly ChangedThrottle[]): Promise<void> {
  if (throttles.length === 0) return;
  await tx.query(SAVE, [
    throttles.map(({ key }) => key),
    throttles.map(({ state }) => JSON.stringify(state)),
    throttles.map(({ dueAt }) => (dueAt === undefined ? null : Math.ceil(dueAt))),
  ]);
}

const DELETE = statement('executor.delete-throttles', `delete from executor.throttles where key = any($1)`);

export async function deleteThrottles(tx: Queryable, keys: readonly string[]): Promise<void> {
  if (keys.length > 0) await tx.query(DELETE, [keys]);
}

// The first waiter's limit says how many may pass; one more is read to learn when the throttle opens again.
const LOCK_WAITERS = statement(
  'executor.lock-waiters',
  `select g.key, w.run, w.step, w.number, w.throttle_limit as limit
   from unnest($1::text[], $2::int[]) as g(key, taken)
   cross join lateral (
     select throttle_limit from executor.attempts where throttle = g.key order by due_at, batch, index limit 1
   ) head
   cross join lateral (
     select run, step, number, throttle_limit, due_at, batch, index from executor.attempts
     where throttle = g.key order by due_at, batch, index
     limit least(greatest(head.throttle_limit - g.taken, 0) + 1, $3)
     for update skip locked
   ) w
   order by w.due_at, w.batch, w.index`,
);

/** The first waiters of each throttle, in order. `taken`: how many of its slots are not free. */
export function lockWaiters(
  tx: Queryable,
  throttles: readonly { key: string; taken: number }[],
  mostEach: number,
): Promise<Waiter[]> {
  const params = [throttles.map(({ key }) => key), throttles.map(({ taken }) => taken), mostEach];
  return tx.query<Waiter>(LOCK_WAITERS, params);
}

const PASS = statement(
  'executor.pass-waiters',
  `with passed as (
     update executor.attempts a set throttle = null, throttle_limit = null
     from unnest($1::uuid[], $2::text[], $3::int[]) as g(run, step, number)
     where (a.run, a.step, a.number) = (g.run, g.step, g.number)
     returning a.queue
   )
   select distinct queue as "queueName" from passed`,
);

/** Moves them to their endpoints' queues, and answers with the names of those. */
export async function passWaiters(tx: Queryable, waiters: readonly Waiter[]): Promise<string[]> {
  if (waiters.length === 0) return [];
  const params = [waiters.map(({ run }) => run), waiters.map(({ step }) => step), waiters.map(({ number }) => number)];
  return (await tx.query<{ queueName: string }>(PASS, params)).map(({ queueName }) => queueName);
}
