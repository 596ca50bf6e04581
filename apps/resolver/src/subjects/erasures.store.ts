// The log service does the erasing. This asks for it, and reads how far it is.
import { hash } from 'node:crypto';
import type { Queryable } from '@morrow/database';
import { formatInstant, type Instant } from '@morrow/time';
import type { Erasure, ErasurePreview } from './erasure.schema.js';

const EXAMPLES = 10;

export const digestOf = (subject: string): string => hash('sha256', subject);

/** Asking again while one is under way makes it begin anew, and keeps its counts. */
export async function addErasure(db: Queryable, workspace: string, subject: string, through: Instant): Promise<void> {
  const params = [workspace, digestOf(subject)];
  await db.query('delete from log.erasures where workspace = $1 and digest = $2 and done_at is not null', params);
  await db.query(
    `insert into log.erasures (workspace, digest, subject, through) values ($1, $2, $3, $4)
     on conflict (workspace, digest) do update set subject = $3, through = $4, done_at = null, taken_until = 0`,
    [...params, subject, through],
  );
}

type Row = Erasure['removed'] & { through: Instant; doneAt: Instant | null; keptRuns: string[]; keptLetters: string[] };

export async function findErasure(db: Queryable, workspace: string, subject: string): Promise<Erasure | undefined> {
  const [row] = await db.query<Row>(
    `select through, done_at as "doneAt", runs, events, dead_letters as "deadLetters", kept_runs as "keptRuns",
       kept_letters as "keptLetters"
     from log.erasures where workspace = $1 and digest = $2`,
    [workspace, digestOf(subject)],
  );
  if (!row) return undefined;
  const { through, doneAt, keptRuns, keptLetters, ...removed } = row;
  return {
    status: doneAt === null ? 'erasing' : 'done',
    through: formatInstant(through),
    doneAt: doneAt === null ? null : formatInstant(doneAt),
    removed,
    kept: { runs: keptRuns, deadLetters: keptLetters },
  };
}

export async function previewErasure(db: Queryable, workspace: string, subject: string): Promise<ErasurePreview> {
  const from = (table: string): string =>
    `select id as run, workflow, status, started_at from ${table} where subject = $2 and workspace || '' = $1 and status || '' is not null`;
  const rows = await db.query<ErasurePreview['examples'][number] & { count: number }>(
    `select run, workflow, status, count(*) over () from (${from('resolver.runs')} union all ${from('log.runs')}) runs
     order by started_at desc limit ${EXAMPLES}`,
    [workspace, subject],
  );
  return {
    dryRun: true,
    count: rows[0]?.count ?? 0,
    examples: rows.map(({ run, workflow, status }) => ({ run, workflow, status })),
  };
}
