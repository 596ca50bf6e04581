import type { Attempt } from '@morrow/contracts';
import { statement, writeRows, type Queryable } from '@morrow/database';
import { OVERHEAD_BYTES, type AttemptId, type Claim, type Routed } from './attempt.js';
import { throttleKeyOf } from './throttles.store.js';

/** What `attempts.switches` holds, as JSON text: the same for all the attempts of one step of one version. */
export type StoredSwitches = [workspace: string, switches: Attempt['switches']];

const ENQUEUE = statement(
  'executor.enqueue',
  `insert into executor.attempts (run, step, number, batch, index, due_at, not_after, workspace, workflow, queue,
                                  throttle, throttle_limit, switches, body)
   select * from unnest($1::uuid[], $2::text[], $3::int[], $4::uuid[], $5::int[], $6::bigint[], $7::bigint[], $8::text[],
                        $9::text[], $10::text[], $11::text[], $12::bigint[], $13::text[], $14::text[])`,
);

/** Each takes its place in its throttle's queue, or its endpoint's. One that comes back has the place that it had. */
export async function enqueue(tx: Queryable, routed: readonly Routed[]): Promise<void> {
  const rows = routed.map(({ attempt, queueName }) => {
    const { workspace, workflow, run, step, number, batch, index, dueAt, notAfter, throttle, switches } = attempt;
    return [
      ...[run, step, number, batch, index, Math.floor(dueAt), notAfter && Math.floor(notAfter)],
      ...[workspace, workflow, queueName, throttle && throttleKeyOf(workspace, throttle.key), throttle?.limit],
      switches && JSON.stringify([workspace, switches] satisfies StoredSwitches),
      JSON.stringify(attempt),
    ];
  });
  await writeRows(tx, ENQUEUE, rows);
}

/** Up to `count` attempts of an endpoint, stopping with the one that reaches `weight`. */
export interface Order {
  queueName: string;
  count: number;
  weight: number;
}

const CLAIM = statement(
  'executor.claim-queued',
  `with chosen as (
     select q.row
     from unnest($1::text[], $2::int[], $3::int[]) as g(queue, count, weight)
     cross join lateral (
       select *, sum(weight) over (order by due_at, batch, index) - weight as ahead
       from (
         select ctid as row, due_at, batch, index, octet_length(body) + $4 as weight from executor.attempts
         where queue = g.queue and throttle is null
         order by due_at, batch, index limit g.count
         for update skip locked
       ) locked
     ) q
     where q.ahead < g.weight
   ), taken as (
     delete from executor.attempts where ctid = any(array(select row from chosen)) returning *
   ), placed as (
     select queue, body, (row_number() over (order by due_at, batch, index))::int - 1 as place from taken
   ), claimed as (
     insert into executor.claims (lease, number, open, attempts)
     select $5, $6, array_agg(place), '[' || string_agg(body, ',' order by place) || ']' from placed having count(*) > 0
   )
   select queue as "queueName", body from placed order by place`,
);

/** Claims the oldest attempts in each endpoint's queue. */
export function claimQueued(
  db: Queryable,
  orders: readonly Order[],
  claim: Claim,
): Promise<{ queueName: string; body: string }[]> {
  return db.query(CLAIM, [
    orders.map(({ queueName }) => queueName),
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
   from unnest($1::uuid[], $2::text[]) with ordinality as g(run, step, place)
   join catalog.withdrawals using (run, step)`,
);

/** The indexes of those that are withdrawn. */
export async function findWithdrawn(db: Queryable, ids: readonly AttemptId[]): Promise<Set<number>> {
  const params = [ids.map(({ run }) => run), ids.map(({ step }) => step)];
  return new Set((await db.query<{ index: number }>(FIND_WITHDRAWN, params)).map(({ index }) => index));
}
