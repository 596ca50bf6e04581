import { type Queryable, statement } from '@morrow/database';
import type { Claim } from '../attempts/attempt.js';

export interface ClaimedRow {
  lease: number;
  claim: number;
  body: string;
}

// Hops along the index from one lease to the next, so the cost does not grow with the rows that each holds.
const FIND_LOST_LEASES = statement(
  'executor.find-lost-leases',
  `with recursive holders(lease) as (
     select min(lease) from executor.attempts
     union all
     select (select min(lease) from executor.attempts where lease > h.lease) from holders h where h.lease is not null
   )
   select lease from holders where lease is not null and lease not in (select id from executor.leases)
     and lease not in (select unnest(leases) from executor.journal)`,
);

/** The leases that have ended and still hold attempts, once the journal has no more outcomes for them. */
export async function findLostLeases(db: Queryable): Promise<number[]> {
  return (await db.query<{ lease: number }>(FIND_LOST_LEASES)).map(({ lease }) => lease);
}

const LOCK_ABANDONED = statement(
  'executor.lock-abandoned',
  `select lease, claim, body from (
     select *, sum(octet_length(body)) over (rows unbounded preceding) - octet_length(body) as ahead
     from (
       select lease, claim, body from executor.attempts
       where lease = any($1::int[] || $2::int[]) and (lease = any($1::int[]) or claim = any($3::int[]))
       limit $4 for update skip locked
     ) locked
   ) page where ahead < $5`,
);

/** A page of the attempts under leases that have ended, or under `claims`, which all belong to one lease. */
export function lockAbandoned(
  tx: Queryable,
  lostLeases: readonly number[],
  claims: readonly Claim[],
  page: { rows: number; bytes: number },
): Promise<ClaimedRow[]> {
  const own = claims.slice(0, 1).map(({ lease }) => lease);
  return tx.query(LOCK_ABANDONED, [lostLeases, own, claims.map(({ number }) => number), page.rows, page.bytes]);
}
