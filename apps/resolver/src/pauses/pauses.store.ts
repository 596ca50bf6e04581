import { touchWorkspace, type Change } from '@morrow/catalog';
import { statement, type Queryable } from '@morrow/database';
import { dueAtOf, entriesOfLine, LINES, pauseLine, type Line, type Pause } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { readEntries, readPages } from '../deciding/snapshot.store.js';

const PUT = statement(
  'resolver.put-pause',
  `insert into catalog.pauses (workspace, id, created_at, ends_at, per_second, workflow, step, endpoint, reason)
   values ($1, $2, $3, $4, $5, $6, $7, $8, $9)
   on conflict (id) do update set ends_at = excluded.ends_at, per_second = excluded.per_second`,
);

export async function putPause(change: Change, workspace: string, pause: Pause): Promise<void> {
  const { id, createdAt, endsAt, perSecond, workflow, step, endpoint, reason } = pause;
  await change.tx.query(PUT, [workspace, id, createdAt, endsAt, perSecond, workflow, step, endpoint, reason]);
  await touchWorkspace(change, workspace);
}

export async function deletePauses(change: Change, workspace: string, ids: readonly string[]): Promise<void> {
  await change.tx.query('delete from catalog.pauses where id = any($1::uuid[]) and ends_at <= $2', [ids, change.now]);
  await touchWorkspace(change, workspace);
}

export interface CountedPause extends Pause {
  held: number;
  oldestDueAt?: Instant;
}

/** Two probes for each pause, however much it holds. */
export async function countHeld(db: Queryable, workspace: string, pauses: readonly Pause[]): Promise<CountedPause[]> {
  const lines = pauses.map(({ id }) => pauseLine(id));
  const [counts, firsts] = await Promise.all([
    readEntries(
      db,
      lines.map((key) => ({ workspace, collection: LINES, key })),
    ),
    readPages(
      db,
      lines.map((line) => ({ workspace, collection: entriesOfLine(line), key: '', limit: 1 })),
    ),
  ]);
  return pauses.map((pause, index) => {
    const [line, first] = [counts, firsts].map((rows) => rows.find(({ n }) => n === index + 1));
    const held = line ? (JSON.parse(line.value) as Line).depth : 0;
    return { ...pause, held, oldestDueAt: first && dueAtOf(first.key) };
  });
}
