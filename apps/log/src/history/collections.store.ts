import { statement, type Queryable } from '@morrow/database';
import type { Entry } from '@morrow/engine';

const READ_ENTRY = statement(
  'log.read-collection-entry',
  `select key, value from resolver.entries where workspace = $1 and collection = $2 and key = $3`,
);

const READ_PAGE = statement(
  'log.read-collection-page',
  `select key, value from resolver.entries where workspace = $1 and collection = $2 and key > $3 order by key limit $4`,
);

/** From the resolver's collections: the entry with the key, or with a limit, those after it. */
export async function readCollection(
  db: Queryable,
  ...place: [workspace: string, collection: string, key: string, limit?: number]
): Promise<Entry[]> {
  const rows = await db.query<{ key: string; value: string }>(place.length > 3 ? READ_PAGE : READ_ENTRY, place);
  return rows.map(({ key, value }) => [key, value]);
}
