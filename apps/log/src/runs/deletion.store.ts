import type { RunStatus } from '@morrow/contracts';
import type { Queryable, Tx } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { OPEN } from '../history/days.js';
import { lockAllRuns, lockRuns } from '../history/locks.store.js';
import { removeParts } from '../history/spill.store.js';
import { addCounts } from '../stats/stats.store.js';
import { Tally } from '../stats/tally.js';
import { IN_INDEX_ORDER } from './runs.store.js';

const RUNS_IN_A_PAGE = 1000;
/** Each may have thousands of rows. */
const SPILLED_RUNS_IN_A_PAGE = 20;

/** Stands for the runs of a workflow that started up to an instant. */
export interface Clearing {
  workspace: string;
  workflow: string;
  through: Instant;
}

const CLEARED = 'workflow = $1 and workspace = $2 and started_at <= $3';

export async function deleteRun(tx: Tx, workspace: string, id: string, now: Instant): Promise<void> {
  await lockRuns(tx, [id]);
  await tx.query(`insert into log.tombstones (run, at, workspace) values ($1, $2, $3) on conflict do nothing`, [
    id,
    now,
    workspace,
  ]);
  await removeRuns(tx, [id]);
}

export async function addClearing(tx: Tx, { workflow, workspace, through }: Clearing): Promise<void> {
  // No writer that has yet to learn of the clearing may commit after it.
  await lockAllRuns(tx);
  await tx.query(
    `insert into log.clearings as old (workflow, workspace, through, removed) values ($1, $2, $3, false)
     on conflict (workflow, workspace) do update set through = greatest(old.through, $3), removed = false`,
    [workflow, workspace, through],
  );
}

export const unfinishedClearings = (db: Queryable): Promise<Clearing[]> =>
  db.query(`select workspace, workflow, through from log.clearings where not removed order by through limit 100`);

export async function hasOpenRuns(db: Queryable, { workflow, workspace, through }: Clearing): Promise<boolean> {
  const rows = await db.query(`select from log.runs where ${CLEARED} and day = ${OPEN} limit 1`, [
    workflow,
    workspace,
    through,
  ]);
  return rows.length > 0;
}

/** Removes a page of a clearing's runs, and answers whether there may be more. */
export async function removePage(tx: Tx, { workflow, workspace, through }: Clearing): Promise<boolean> {
  const params = [workflow, workspace, through];
  await tx.query(IN_INDEX_ORDER);
  const rows = await tx.query<{ id: string; spilled: boolean }>(
    `select id, spilled from log.runs where ${CLEARED} order by started_at desc limit ${RUNS_IN_A_PAGE}`,
    params,
  );
  if (!rows.length) {
    await tx.query(
      `update log.clearings set removed = true where workflow = $1 and workspace = $2 and through = $3`,
      params,
    );
    return false;
  }
  let spilled = 0;
  const ids = rows.filter((row) => !row.spilled || ++spilled <= SPILLED_RUNS_IN_A_PAGE).map((row) => row.id);
  await lockRuns(tx, ids);
  await removeRuns(tx, ids);
  return true;
}

async function removeRuns(tx: Tx, ids: readonly string[]): Promise<void> {
  const rows = await tx.query<{ workspace: string; workflow: string; status: RunStatus; day: number }>(
    `delete from log.runs where id = any($1::uuid[]) returning workspace, workflow, status, day`,
    [ids],
  );
  await removeParts(tx, ids);
  const tally = new Tally();
  for (const { workspace, workflow, status, day } of rows)
    if (day === OPEN) tally.of(workspace, workflow).unfinished(status, -1);
  await addCounts(tx, tally);
}
