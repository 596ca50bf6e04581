import { IN_INDEX_ORDER, statement, type Database } from '@morrow/database';
import { VERSION_IN_TEXT } from '@morrow/engine';
import type { RunPlace } from '@morrow/service';
import type { WorkflowId } from './workflows.store.js';

const FIRST: RunPlace = { startedAt: Number.MAX_SAFE_INTEGER, id: '00000000-0000-0000-0000-000000000000' };
const PAGE = '(started_at, id) < ($3::bigint, $4::uuid) order by started_at desc, id desc limit $5';
const UNFINISHED = `in ('waiting', 'running')`;

const withVersions = (found: string): string => `
  select id, started_at as "startedAt", substring(left(state, 300) from '${VERSION_IN_TEXT}')::int as version
  from resolver.runs where id = any(array(select id from (${found}) found)) order by started_at desc, id desc`;

/** A run changes its group as it goes on, so each page is taken from all groups at one instant. */
const OF_WORKFLOW = statement(
  'ingest.runs-of-workflow',
  withVersions(`
    select r.* from resolver.run_groups($1, $2) g, lateral (
      select id, started_at from resolver.runs
      where workspace = $1 and workflow = g.workflow and status = g.status and actions = g.actions and ${PAGE}) r
    where g.status ${UNFINISHED} order by started_at desc, id desc limit $5`),
);

const narrowedBy = (column: string): string =>
  withVersions(`
    select id from resolver.runs
    where ${column} = $6 and workspace || '' = $1 and workflow || '' = $2 and status || '' ${UNFINISHED} and ${PAGE}`);

const OF_SUBJECT = statement('ingest.runs-of-subject', narrowedBy('subject'));
const BY_ID = statement('ingest.run-by-id', narrowedBy('($7::text is null or subject = $7) and id'));

/** A page of a workflow's unfinished runs, newest first. */
export function findUnfinished(
  database: Database,
  { workspace, name, subject, run }: WorkflowId & { subject?: string; run?: string },
  { startedAt, id }: RunPlace = FIRST,
  limit: number,
): Promise<(RunPlace & { version: number })[]> {
  const params = [workspace, name, startedAt, id, limit];
  return database.transaction(async (tx) => {
    await tx.query(IN_INDEX_ORDER);
    if (run !== undefined) return tx.query(BY_ID, [...params, run, subject]);
    return subject === undefined ? tx.query(OF_WORKFLOW, params) : tx.query(OF_SUBJECT, [...params, subject]);
  });
}
