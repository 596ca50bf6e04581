import { addToAuditCount, lockLog, REMOVE_STORIES } from '@morrow/catalog';
import { IN_INDEX_ORDER, type Queryable, type Tx } from '@morrow/database';
import { EVENTS, RUN_COLLECTIONS } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { removeEventsOf, type RemovedRun } from '../events/removal.store.js';

export const RUNS_IN_A_PAGE = 1000;
/** Each may have thousands of rows. */
export const SPILLED_RUNS_IN_A_PAGE = 20;

/** Stands for the runs of a workflow that started up to an instant. */
export interface Clearing {
  workspace: string;
  workflow: string;
  through: Instant;
  /** The entry that counts the runs as they are removed. */
  audit: string | null;
}

const CLEARED = 'workflow = $1 and workspace = $2 and started_at <= $3';
const paramsOf = ({ workflow, workspace, through }: Clearing): unknown[] => [workflow, workspace, through];

/**
 * What was kept for a resume goes too, and the events that they collected. An event that runs share, and no listener, is marked for the resolver to remove unless
 * another run has it.
 */
const REMOVE_RUNS = `
  with gone as (delete from log.runs where id = any($1::uuid[]) returning id, day, page, line, workspace, event_id, status),
  events as (
    update resolver.entries set expires_at = 0 where ctid = any(array(
      select e.ctid from (select distinct workspace, event_id || 'r' as start from gone) g, lateral (
        select ctid from resolver.entries
        where workspace = g.workspace and collection = '${EVENTS}' and key > start and key < start || '~'
          and length(key) = length(start) + 24 for update skip locked) e))),
  steps as (delete from log.steps where run = any(array(select id from gone))),
  payloads as (delete from log.payloads where run = any(array(select id from gone))),
  kept as (
    delete from resolver.entries where ctid = any(array(
      select e.ctid from gone g, unnest(array['${[...RUN_COLLECTIONS, 'joined'].join("', '")}']) name, lateral (
        select ctid from resolver.entries
        where workspace = g.workspace and collection = name || '/' || g.id offset 0) e
      where g.status = 'completed_with_errors' or name = 'joined'))),
  ${REMOVE_STORIES}`;

/** As many as one transaction may remove. */
export function fitting<Run extends { spilled: boolean }>(runs: readonly Run[]): Run[] {
  let spilled = 0;
  return runs.filter((run) => !run.spilled || ++spilled <= SPILLED_RUNS_IN_A_PAGE);
}

/** Only those that have ended. */
export const removeRuns = (db: Queryable, ids: readonly string[]): Promise<unknown> => db.query(REMOVE_RUNS, [ids]);

/** As a user asks for it: their events go too. The caller holds the log's lock. */
export async function deleteRuns(
  tx: Tx,
  workspace: string,
  runs: readonly (RemovedRun & { id: string })[],
): Promise<void> {
  await removeRuns(
    tx,
    runs.map(({ id }) => id),
  );
  await removeEventsOf(tx, workspace, runs);
}

export async function addClearing(db: Queryable, clearing: Clearing): Promise<void> {
  await db.query(
    `insert into log.clearings as old (workflow, workspace, through, audit) values ($1, $2, $3, $4)
     on conflict (workflow, workspace) do update set through = greatest(old.through, $3), audit = $4`,
    [...paramsOf(clearing), clearing.audit],
  );
}

export const unfinishedClearings = (db: Queryable): Promise<Clearing[]> =>
  db.query(`select workspace, workflow, through, audit from log.clearings order by through limit 100`);

export async function hasOpenRuns(db: Queryable, clearing: Clearing): Promise<boolean> {
  const sql = `select from resolver.runs where ${CLEARED} and status is not null limit 1`;
  return (await db.query(sql, paramsOf(clearing))).length > 0;
}

export async function countCleared(db: Queryable, clearing: Clearing): Promise<{ ended: number; unfinished: number }> {
  const [counts = { ended: 0, unfinished: 0 }] = await db.query<{ ended: number; unfinished: number }>(
    `select (select count(*) from log.runs where ${CLEARED}) as ended,
            (select count(*) from resolver.runs where ${CLEARED} and status is not null) as unfinished`,
    paramsOf(clearing),
  );
  return counts;
}

export const endClearing = (db: Queryable, clearing: Clearing): Promise<unknown> =>
  db.query(`delete from log.clearings where workflow = $1 and workspace = $2 and through = $3`, paramsOf(clearing));

/** Removes a page of a clearing's runs, and answers whether there were any. */
export async function removePage(tx: Tx, clearing: Clearing): Promise<boolean> {
  await Promise.all([lockLog(tx, clearing.workspace), tx.query(IN_INDEX_ORDER)]);
  const rows = await tx.query<RemovedRun & { id: string; spilled: boolean }>(
    `select id, spilled, workflow, event_id as "eventId", started_at as "startedAt"
     from log.runs where ${CLEARED} order by started_at desc limit ${RUNS_IN_A_PAGE}`,
    paramsOf(clearing),
  );
  const runs = fitting(rows);
  await tx.query('set local enable_sort = on');
  await deleteRuns(tx, clearing.workspace, runs);
  if (clearing.audit) await addToAuditCount(tx, clearing.audit, runs.length);
  return runs.length > 0;
}
