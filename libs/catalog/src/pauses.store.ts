import type { Tx } from '@morrow/database';
import type { Pause } from '@morrow/engine';

/** A query for a workspace's pauses as one JSON list, or null. `workspace` is SQL. */
export const pausesOf = (workspace: string): string =>
  `select json_strip_nulls(json_agg(p order by id)) as pauses from (
     select id, workflow, step, endpoint, reason, created_at as "createdAt", ends_at as "endsAt", per_second as "perSecond"
     from catalog.pauses where workspace = ${workspace}) p`;

/** For a change, which may have waited for another since the catalog was read. */
export async function readPauses(tx: Tx, workspace: string): Promise<Pause[]> {
  const [row] = await tx.query<{ pauses: Pause[] | null }>(pausesOf('$1'), [workspace]);
  return row?.pauses ?? [];
}
