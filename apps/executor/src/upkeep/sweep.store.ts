import { type Queryable, type Statement, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { PAGE } from './page.js';

export interface QueuedRow {
  body: string;
  /** Not behind a throttle: if it has one, it has passed it. */
  passed: boolean;
  /** When it was withdrawn or expired, or else fell due. */
  at: Instant;
}

// Hops along the index from one endpoint to the next, so the cost does not grow with the length of the queues.
const LIST_ENDPOINTS = statement(
  'executor.list-queued-endpoints',
  `with recursive queues(endpoint) as (
     select min(endpoint) from executor.attempts where endpoint > $1 and throttle is null
     union all
     select (select min(endpoint) from executor.attempts where endpoint > q.endpoint and throttle is null)
     from queues q where q.endpoint is not null
   )
   select array(select endpoint from queues where endpoint is not null limit $2) as endpoints,
          exists (select from executor.throttles) as throttled`,
);

/** A page of the endpoints that have a queue, and whether any throttle may have one. */
export async function listQueues(db: Queryable, after: string): Promise<{ endpoints: string[]; throttled: boolean }> {
  const [row] = await db.query<{ endpoints: string[]; throttled: boolean }>(LIST_ENDPOINTS, [after, PAGE.rows]);
  return row ?? { endpoints: [], throttled: false };
}

const lockPage = (name: string, at: string, source: string): Statement =>
  statement(
    name,
    `select body, passed, at from (
       select *, sum(octet_length(body)) over (rows unbounded preceding) - octet_length(body) as ahead
       from (
         select a.body, a.throttle is null as passed, ${at} as at from ${source}
         limit ${PAGE.rows} for update of a skip locked
       ) locked
     ) page where ahead < ${PAGE.bytes}`,
  );

const LOCK_WITHDRAWN = lockPage(
  'executor.lock-withdrawn',
  'w.at',
  `catalog.withdrawals w join executor.attempts a using (run, step)
   where w.at >= $1 and a.due_at is not null order by w.at`,
);

export const lockWithdrawn = (tx: Queryable, since: Instant): Promise<QueuedRow[]> => tx.query(LOCK_WITHDRAWN, [since]);

const LOCK_EXPIRED = lockPage('executor.lock-expired', 'a.not_after', `executor.attempts a where a.not_after < $1`);

export const lockExpired = (tx: Queryable, now: Instant): Promise<QueuedRow[]> => tx.query(LOCK_EXPIRED, [now]);

const LOCK_SWITCHED = lockPage(
  'executor.lock-switched',
  'a.due_at',
  `executor.attempts a where a.switches = any($1::text[])`,
);

export const lockSwitched = (tx: Queryable, switches: readonly string[]): Promise<QueuedRow[]> =>
  tx.query(LOCK_SWITCHED, [switches]);

const LIST_SWITCHES = statement(
  'executor.list-queued-switches',
  `with recursive kinds(switches) as (
     select min(switches) from executor.attempts
     union all
     select (select min(switches) from executor.attempts where switches > k.switches)
     from kinds k where k.switches is not null
   )
   select switches from kinds where switches is not null`,
);

/** Each set of switches on which some queued attempt depends: one for a step of a version, however many wait. */
export async function listSwitches(db: Queryable): Promise<string[]> {
  return (await db.query<{ switches: string }>(LIST_SWITCHES)).map(({ switches }) => switches);
}
