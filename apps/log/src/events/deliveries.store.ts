import type { SourceDelivery } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface StoredDelivery extends SourceDelivery {
  id: string;
  source: string;
  at: Instant;
}

/** Newest first. */
export async function listDeliveries(
  db: Queryable,
  { workspace, source, before }: { workspace: string; source?: string; before?: string },
  limit: number,
): Promise<StoredDelivery[]> {
  const rows = await db.query<{ id: string; source: string; at: Instant; document: string }>(
    `select id, source, at, document from log.deliveries
     where workspace = $1 and ($2::text is null or source = $2) and ($3::uuid is null or id < $3)
     order by id desc limit $4`,
    [workspace, source ?? null, before ?? null, limit],
  );
  return rows.map(({ document, ...row }) => ({ ...row, ...(JSON.parse(document) as SourceDelivery) }));
}

/** All of them, since nothing tells for sure whom an input is about. */
export async function eraseDeliveries(db: Queryable, workspace: string, through: Instant): Promise<void> {
  await db.query('delete from log.deliveries where workspace = $1 and at <= $2 and not refused', [workspace, through]);
}
