import { statement, type Tx } from '@morrow/database';
import { OPEN, partitionOf } from './days.js';
import { actionBits } from './history.js';
import type { Packed, RunRow } from './run.row.js';

/** Runs are taken out and put back whole. That needs no join, and moves a run that has ended to its day's partition. */
export const TAKE_OPEN = statement(
  'log.take-open',
  `delete from log.runs_open where id = any($1::text[]::uuid[]) returning *`,
);

export const TAKE_ENDED = statement(
  'log.take-ended',
  `delete from log.runs where id = any($1::text[]::uuid[]) and day >= $2 and day < ${OPEN} returning *`,
);

const PUT = statement(
  'log.put',
  `insert into log.runs (id, started_at, ended_at, day, revision, actions, spilled, status, workspace, workflow, subject,
                         event_id, document, event)
   select id::uuid, started_at, case when day < ${OPEN} then ended_at end, day, revision, actions, spilled = 1, status,
          workspace, workflow, subject, event_id, document, event
   from unnest($1::text[], $2::bigint[], $3::bigint[], $4::int[], $5::int[], $6::smallint[], $7::int[], $8::text[],
               $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[])
     u (id, started_at, ended_at, day, revision, actions, spilled, status, workspace, workflow, subject, event_id,
        document, event)`,
);

const GONE = statement(
  'log.gone',
  `select coalesce((select before_day from log.expiry), 0) as "expiredBefore",
          array(select run::text from log.tombstones where run = any($1::text[]::uuid[])) as deleted,
          (select coalesce(json_object_agg(workspace || '/' || workflow, through), '{}')
           from log.clearings where workflow = any($2::text[])) as "clearedThrough"`,
);

const ADD_DAYS = statement('log.add-days', `select log.add_day(day) from unnest($1::int[]) day`);

/** What has left the log and must not come back. */
export interface Gone {
  /** A day. */
  expiredBefore: number;
  deleted: string[];
  /** By `workspace/workflow`. */
  clearedThrough: Record<string, number>;
}

export async function readGone(tx: Tx, ids: readonly string[], workflows: readonly string[]): Promise<Gone> {
  const [gone] = await tx.query<Gone>(GONE, [ids, workflows]);
  return gone as Gone;
}

export const takeOpen = (tx: Tx, ids: readonly string[]): Promise<RunRow[]> => tx.query(TAKE_OPEN, [ids]);

export const takeEnded = async (tx: Tx, ids: readonly string[], fromDay: number): Promise<RunRow[]> =>
  ids.length ? tx.query(TAKE_ENDED, [ids, fromDay]) : [];

export async function addDays(tx: Tx, days: readonly number[]): Promise<void> {
  if (days.length) await tx.query(ADD_DAYS, [days.toSorted((a, b) => a - b)]);
}

export async function putRuns(tx: Tx, packed: readonly Packed[]): Promise<void> {
  if (!packed.length) return;
  const runs = packed.map(({ history }) => history.run);
  await tx.query(PUT, [
    runs.map((run) => run.id),
    runs.map((run) => run.startedAt),
    runs.map((run) => run.endedAt ?? 0),
    runs.map(partitionOf),
    packed.map(({ history }) => history.revision),
    packed.map(({ history }) => actionBits(history)),
    packed.map(({ spilled }) => Number(spilled)),
    runs.map((run) => run.status),
    packed.map(({ history }) => history.workspace),
    runs.map((run) => run.workflow),
    runs.map((run) => run.subject),
    runs.map((run) => run.eventId),
    packed.map(({ document }) => document),
    packed.map(({ history, spilled }) => (spilled ? undefined : history.event)),
  ]);
}
