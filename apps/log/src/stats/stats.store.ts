import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';
import type { Tally } from './tally.js';

/** The order keeps replicas from deadlocking. */
const ADD = statement(
  'log.add-counts',
  `insert into log.counts as old (span_ms, at, workspace, workflow, metric, count)
   select span_ms, at, workspace, workflow, metric, sum(count)
   from unnest($1::int[], $2::bigint[], $3::text[], $4::text[], $5::text[], $6::bigint[])
     u (span_ms, at, workspace, workflow, metric, count)
   group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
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

export async function addCounts(db: Queryable, tally: Tally): Promise<void> {
  const counts = tally.counts();
  if (!counts.length) return;
  await db.query(ADD, [
    counts.map((row) => row.spanMs),
    counts.map((row) => row.at),
    counts.map((row) => row.workspace),
    counts.map((row) => row.workflow),
    counts.map((row) => String(row.metric)),
    counts.map((row) => row.count),
  ]);
}

export const readCounts = (db: Queryable, period: Period, workspace: string, workflow?: string): Promise<Sum[]> =>
  db.query(READ_COUNTS, [period.spanMs, period.from, period.to, workspace, workflow]);
