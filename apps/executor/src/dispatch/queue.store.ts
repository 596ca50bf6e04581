import { type Queryable, statement } from '@morrow/database';
import type { AttemptId, Claim } from '../attempts/attempt.js';
import { OVERHEAD_BYTES } from './lane.js';

/** Up to `count` attempts of an endpoint, stopping with the one that reaches `weight`. */
export interface Order {
  endpoint: string;
  count: number;
  weight: number;
}

const CLAIM = statement(
  'executor.claim-queued',
  `with chosen as (
     select g.endpoint, q.run, q.step, q.number, q.due_at, q.arrival
     from unnest($1::text[], $2::int[], $3::int[]) as g(endpoint, count, weight)
     cross join lateral (
       select *, sum(weight) over (order by due_at, arrival) - weight as ahead
       from (
         select run, step, number, due_at, arrival, octet_length(body) + $4 as weight from executor.attempts
         where endpoint = g.endpoint and throttle is null
         order by due_at, arrival limit g.count
         for update skip locked
       ) locked
     ) q
     where q.ahead < g.weight
   ), claimed as (
     update executor.attempts a
     set lease = $5, claim = $6, endpoint = null, due_at = null, not_after = null, switches = null
     from chosen c where (a.run, a.step, a.number) = (c.run, c.step, c.number)
     returning c.endpoint, c.due_at, c.arrival, a.body
   )
   select endpoint, body from claimed order by due_at, arrival`,
);

/** Claims the oldest attempts in each endpoint's queue. */
export function claimQueued(
  db: Queryable,
  orders: readonly Order[],
  claim: Claim,
): Promise<{ endpoint: string; body: string }[]> {
  return db.query(CLAIM, [
    orders.map(({ endpoint }) => endpoint),
    orders.map(({ count }) => count),
    orders.map(({ weight }) => weight),
    OVERHEAD_BYTES,
    claim.lease,
    claim.number,
  ]);
}

const FIND_WITHDRAWN = statement(
  'executor.find-withdrawn',
  `select g.place::int - 1 as index
   from unnest($1::text[]::uuid[], $2::text[]) with ordinality as g(run, step, place)
   join catalog.withdrawals using (run, step)`,
);

/** The indexes of those that are withdrawn. */
export async function findWithdrawn(db: Queryable, ids: readonly AttemptId[]): Promise<Set<number>> {
  const params = [ids.map(({ run }) => run), ids.map(({ step }) => step)];
  return new Set((await db.query<{ index: number }>(FIND_WITHDRAWN, params)).map(({ index }) => index));
}
