import type { Command } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

const idsBy = (column: string): string => `
  select id from resolver.runs
  where workspace = $1 and ${column} = $2 and started_at <= $3 and status is not null
    and ($5 or status in ('waiting', 'running')) limit $4`;

const RUNS_OF_WORKFLOW = statement('resolver.runsOfWorkflow', idsBy('workflow'));
const RUNS_OF_SUBJECT = statement('resolver.runsOfSubject', idsBy('subject'));

export async function unfinishedRuns(
  db: Queryable,
  { workspace, of, at, close }: Command & { kind: 'cancel-runs' },
  limit: number,
): Promise<string[]> {
  const [sql, value] = 'workflow' in of ? [RUNS_OF_WORKFLOW, of.workflow] : [RUNS_OF_SUBJECT, of.subject];
  // Events are stamped to the next whole millisecond. A clearing has allowed for that.
  const through = close && 'workflow' in of ? at : at + 1;
  const rows = await db.query<{ id: string }>(sql, [workspace, value, through, limit, close === true]);
  return rows.map(({ id }) => id);
}

export interface RunList {
  workspace: string;
  subject: string;
  startedBy: Instant;
  limit: number;
}

const RUN_LISTS = statement(
  'resolver.runLists',
  `select array(select id from resolver.runs
                where subject = wanted.subject and started_at <= started_by and workspace || '' = wanted.workspace
                  and status in ('waiting', 'running') order by started_at, id limit size)::text[] as ids
   from unnest($1::text[], $2::text[], $3::bigint[], $4::int[]) with ordinality wanted (workspace, subject, started_by, size, n)
   order by n`,
);

/** The unfinished runs of each subject. */
export async function readRunLists(db: Queryable, lists: readonly RunList[]): Promise<string[][]> {
  const columns = (['workspace', 'subject', 'startedBy', 'limit'] as const).map((name) =>
    lists.map((list) => list[name]),
  );
  return (await db.query<{ ids: string[] }>(RUN_LISTS, columns)).map(({ ids }) => ids);
}
