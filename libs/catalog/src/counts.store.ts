import { statement, writeRows, type Database, type Queryable, type Tx } from '@morrow/database';
import { Tally, type Count } from '@morrow/engine';
import type { Instant } from '@morrow/time';

const DAY_MS = 86_400_000;
export const SPANS_MS = { minute: 60_000, hour: 3_600_000, day: DAY_MS } as const;
export const MINUTES_KEPT_MS = 2 * DAY_MS;
/** Stands for a span in the counts of waits by the hour in which they are due. Those are not dropped with age. */
export const DUE_SPAN = -1;
const TALLIES_AT_ONCE = 2000;

const LOCK = statement('log.lock-tallies', `select pg_advisory_xact_lock(hashtext('log.tallies'), 0)`);

const TAKE = statement(
  'log.take-tallies',
  `delete from log.tallies where id = any(array(select id from log.tallies order by id limit ${TALLIES_AT_ONCE}))
   returning counts`,
);

const ADD = statement(
  'log.add-counts',
  `insert into log.counts as old (span_ms, at, workspace, workflow, metric, count)
   select span_ms, minute * ${SPANS_MS.minute} / greatest(span_ms, 1) * abs(span_ms), workspace, workflow, metric, sum(count)
   from unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::bigint[]) u (workspace, workflow, minute, metric, count),
     unnest(case when metric = 'due' then array[${DUE_SPAN}] when minute = 0 then array[0] else array[${Object.values(SPANS_MS).join()}] end) span_ms
   group by 1, 2, 3, 4, 5
   on conflict (span_ms, at, workspace, workflow, metric) do update set count = old.count + excluded.count`,
);

const READ_COUNTS = statement(
  'log.read-counts',
  `select at, metric, sum(count)::bigint as count from log.counts
   where span_ms = $1 and at >= $2 and at < $3 and workspace = $4 and ($5::text is null or workflow = $5)
   group by at, metric`,
);

export interface Sum {
  at: Instant;
  metric: string;
  count: number;
}

export interface Period {
  spanMs: number;
  from: Instant;
  to: Instant;
}

export const PRESENT: Period = { spanMs: 0, from: 0, to: 1 };

/** Adds a page of the resolver's tallies to the counts, and answers whether there may be more. */
export async function foldTallies(tx: Tx): Promise<boolean> {
  const [, rows] = await Promise.all([tx.query(LOCK), tx.query<{ counts: string }>(TAKE)]);
  const tally = new Tally();
  for (const [workspace, workflow, ...count] of rows.flatMap(({ counts }) => JSON.parse(counts) as Count[])) {
    tally.of(workspace, workflow).add(...count);
  }
  const sums = [...tally.counts()].map(([workspace, workflow, minute, metric, count]) => [
    workspace,
    workflow,
    minute,
    String(metric),
    count,
  ]);
  await writeRows(tx, ADD, sums);
  return rows.length === TALLIES_AT_ONCE;
}

/** Brings the counts up to the present. While the disk is full, what has been added up can still be read. */
export async function foldAllTallies(database: Database): Promise<void> {
  while (await database.transaction(foldTallies).catch(() => false));
}

export const readCounts = (db: Queryable, period: Period, workspace: string, workflow?: string): Promise<Sum[]> =>
  db.query(READ_COUNTS, [period.spanMs, period.from, period.to, workspace, workflow]);

/** How many unfinished runs each version of a workflow has, the newest first. */
export async function countByVersion(
  database: Database,
  workspace: string,
  workflow: string,
): Promise<{ version: number; count: number }[]> {
  await foldAllTallies(database);
  return (await readCounts(database, PRESENT, workspace, workflow))
    .filter(({ metric, count }) => metric.startsWith('on ') && count > 0)
    .map(({ metric, count }) => ({ version: Number(metric.slice('on '.length)), count }))
    .sort((a, b) => b.version - a.version);
}
