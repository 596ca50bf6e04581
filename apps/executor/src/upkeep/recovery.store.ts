import type { Attempt } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Claim } from '../attempts/attempt.js';
import { PAGE } from './page.js';

// Hops along the index from one lease to the next, so the cost does not grow with the claims that each holds.
const FIND_LOST_LEASES = statement(
  'executor.find-lost-leases',
  `with recursive holders(lease) as (
     select min(lease) from executor.claims
     union all
     select (select min(lease) from executor.claims where lease > h.lease) from holders h where h.lease is not null
   )
   select lease from holders where lease is not null and lease not in (select id from executor.leases)`,
);

/** The leases that have ended and still hold attempts. */
export async function findLostLeases(db: Queryable): Promise<number[]> {
  return (await db.query<{ lease: number }>(FIND_LOST_LEASES)).map(({ lease }) => lease);
}

const TAKE_ABANDONED = statement(
  'executor.take-abandoned',
  `delete from executor.claims where ctid = any(array(
     select row from (
       select row, sum(bytes) over (rows unbounded preceding) - bytes as ahead from (
         select ctid as row, octet_length(attempts) as bytes from executor.claims
         where lease = any($1::int[] || $2::int[]) and (lease = any($1::int[]) or number = any($3::int[]))
         limit ${PAGE.rows} for update skip locked
       ) locked
     ) page where ahead < ${PAGE.bytes}))
   returning open, attempts`,
);

/** Removes a page of the claims of leases that have ended, or of `claims`, which all belong to one lease. */
export async function takeAbandoned(
  tx: Queryable,
  lostLeases: readonly number[],
  claims: readonly Claim[],
): Promise<Attempt[]> {
  const params = [lostLeases, claims.slice(0, 1).map(({ lease }) => lease), claims.map(({ number }) => number)];
  return (await tx.query<{ open: number[]; attempts: string }>(TAKE_ABANDONED, params)).flatMap(
    ({ open, attempts }) => {
      const all = JSON.parse(attempts) as Attempt[];
      return open.flatMap((position) => all[position] ?? []);
    },
  );
}
