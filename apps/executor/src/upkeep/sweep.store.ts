import { statement, type Queryable, type Statement } from '@morrow/database';
import type { PauseScope } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { PAGE } from './page.js';

export interface QueuedRow {
  body: string;
  /** Not behind a throttle: if it has one, it has passed it. */
  passed: boolean;
  /** When it was withdrawn or expired, or else fell due. */
  at: Instant;
}

// Hops along the index from one queue to the next, so the cost does not grow with the length of the queues.
const LIST_QUEUES = statement(
  'executor.list-queues',
  `with recursive queues(queue) as (
     select min(queue) from executor.attempts where queue > $1 and throttle is null
     union all
     select (select min(queue) from executor.attempts where queue > q.queue and throttle is null)
     from queues q where q.queue is not null
   )
   select array(select queue from queues where queue is not null limit $2) as "queueNames",
          exists (select from executor.throttles) as throttled`,
);

/** A page of the queues of endpoints, and whether any throttle may have one. */
export async function listQueues(db: Queryable, after: string): Promise<{ queueNames: string[]; throttled: boolean }> {
  const [row] = await db.query<{ queueNames: string[]; throttled: boolean }>(LIST_QUEUES, [after, PAGE.rows]);
  return row ?? { queueNames: [], throttled: false };
}

const takePage = (name: string, at: string, source: string): Statement =>
  statement(
    name,
    `with page as (
       select * from (
         select *, sum(octet_length(body)) over (rows unbounded preceding) - octet_length(body) as ahead
         from (
           select a.ctid as row, a.body, a.throttle is null as passed, ${at} as at from ${source}
           limit ${PAGE.rows} for update of a skip locked
         ) locked
       ) sized where ahead < ${PAGE.bytes}
     ), taken as (delete from executor.attempts where ctid = any(array(select row from page)))
     select body, passed, at from page`,
  );

const TAKE_WITHDRAWN = takePage(
  'executor.take-withdrawn',
  'w.at',
  `catalog.withdrawals w join executor.attempts a using (run, step)
   where w.at >= $1 order by w.at`,
);

export const takeWithdrawn = (tx: Queryable, since: Instant): Promise<QueuedRow[]> => tx.query(TAKE_WITHDRAWN, [since]);

const TAKE_EXPIRED = takePage('executor.take-expired', 'a.not_after', `executor.attempts a where a.not_after < $1`);

export const takeExpired = (tx: Queryable, now: Instant): Promise<QueuedRow[]> => tx.query(TAKE_EXPIRED, [now]);

const TAKE_SWITCHED = takePage(
  'executor.take-switched',
  'a.due_at',
  `executor.attempts a where a.switches = any($1::text[])`,
);

export const takeSwitched = (tx: Queryable, switches: readonly string[]): Promise<QueuedRow[]> =>
  tx.query(TAKE_SWITCHED, [switches]);

// As `covers` in the engine.
const TAKE_PAUSED = takePage(
  'executor.take-paused',
  'a.due_at',
  `executor.attempts a where a.workspace = $1 and ($2::text is null or a.workflow = $2)
     and ($3::text is null or split_part(a.step, '.', 1) = $3 or a.switches::jsonb #> '{1,steps}' ? $3)
     and ($4::text is null or a.queue = $4 or starts_with(a.queue, $4 || ':'))`,
);

export function takePaused(tx: Queryable, workspace: string, scope: PauseScope): Promise<QueuedRow[]> {
  const { workflow, step, endpoint } = scope;
  return tx.query(TAKE_PAUSED, [workspace, workflow, step, endpoint && `${workspace}/${endpoint}`]);
}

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
