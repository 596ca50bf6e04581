import { DELIVERIES, type SourceDelivery } from '@morrow/contracts';
import { statement, writeRows, type Queryable, type Tx } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface KeptDelivery {
  id: string;
  at: Instant;
  delivery: SourceDelivery;
}

/** The lock makes the source's deletion, and another replica's trimming, come wholly before or after. */
const HOLD_SOURCE = statement(
  'sources.hold',
  'select from catalog.sources where workspace = $1 and name = $2 for no key update',
);

const ADD = statement(
  'sources.add-deliveries',
  `insert into log.deliveries (id, at, refused, document, workspace, source)
   select *, $5, $6 from unnest($1::uuid[], $2::bigint[], $3::boolean[], $4::text[])`,
);

/** Anybody can have a request refused, so those push out none of the others. */
const TRIM = statement(
  'sources.trim-deliveries',
  `delete from log.deliveries where workspace = $1 and source = $2 and id in (
     select id from (
       select id, refused, row_number() over (partition by refused order by id desc) as place
       from log.deliveries where workspace = $1 and source = $2) ranked
     where place > case when refused then 1 else ${DELIVERIES.kept} end)`,
);

export async function storeDeliveries(tx: Tx, workspace: string, source: string, kept: KeptDelivery[]): Promise<void> {
  if ((await tx.query(HOLD_SOURCE, [workspace, source])).length === 0) return;
  const rows = kept.map(({ id, at, delivery }) => [id, at, delivery.outcome === 'refused', JSON.stringify(delivery)]);
  await writeRows(tx, ADD, rows, workspace, source);
  await tx.query(TRIM, [workspace, source]);
}

export async function removeDeliveries(db: Queryable, workspace: string, source: string): Promise<void> {
  await db.query('delete from log.deliveries where workspace = $1 and source = $2', [workspace, source]);
}
