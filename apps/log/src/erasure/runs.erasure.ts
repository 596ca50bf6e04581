import { lockLog } from '@morrow/catalog';
import type { Queryable, Tx } from '@morrow/database';
import { JOBS } from '@morrow/engine';
import { fitting, removeRuns, RUNS_IN_A_PAGE } from '../runs/deletion.store.js';
import { countRemoved, type Erasure } from './erasures.store.js';

const OWN = `subject = $2 and workspace || '' = $1 and started_at <= $3`;
const paramsOf = ({ workspace, subject, through }: Erasure): unknown[] => [workspace, subject, through];

/** `uncancelled`, or `ending` while an attempt has yet to answer or a job or a request's answer still names it. */
export async function workLeftOf(db: Queryable, erasure: Erasure): Promise<'uncancelled' | 'ending' | undefined> {
  const [row] = await db.query<{ work: 'uncancelled' | 'ending' | null }>(
    `select case when exists (select from resolver.runs where ${OWN} and status || '' is not null) then 'uncancelled'
       when exists (select from resolver.runs where ${OWN}) or exists (
         select from resolver.entries where workspace = $1 and collection in ('${JOBS}', 'answers') and strpos(value, $4) > 0) then 'ending' end as work`,
    [...paramsOf(erasure), `"subject":${JSON.stringify(erasure.subject)}`],
  );
  return row?.work ?? undefined;
}

/** Removes a page of its ended runs, and answers whether there were any. */
export async function eraseRuns(tx: Tx, erasure: Erasure): Promise<boolean> {
  await lockLog(tx, erasure.workspace);
  const runs = fitting(
    await tx.query<{ id: string; spilled: boolean }>(
      `select id, spilled from log.runs where ${OWN} limit ${RUNS_IN_A_PAGE}`,
      paramsOf(erasure),
    ),
  );
  if (runs.length === 0) return false;
  await removeRuns(
    tx,
    runs.map(({ id }) => id),
  );
  await countRemoved(tx, erasure, 'runs', runs.length);
  return true;
}
