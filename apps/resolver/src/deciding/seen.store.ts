import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface Identity {
  workspace: string;
  source: string;
  id: string;
}

/** Sorted, so that two batches with the same events cannot deadlock. */
const REMEMBER = statement(
  'resolver.remember',
  `insert into resolver.seen (id, source, workspace, at)
   select *, $4::bigint from unnest($1::text[], $2::text[], $3::text[]) given (id, source, workspace)
   order by id collate "C", source collate "C", workspace collate "C"
   on conflict do nothing returning id, source, workspace`,
);

const keyOf = ({ workspace, source, id }: Identity): string => `${id}\0${source}\0${workspace}`;

/** Remembers the items, and gives those that had not been seen, in their order and once each. */
export async function firstSeen<T>(
  tx: Queryable,
  items: readonly T[],
  identityOf: (item: T) => Identity,
  now: Instant,
): Promise<readonly T[]> {
  if (items.length === 0) return items;
  const identities = items.map(identityOf);
  const columns = (['id', 'source', 'workspace'] as const).map((column) =>
    identities.map((identity) => identity[column]),
  );
  const rows = await tx.query<Identity>(REMEMBER, [...columns, now]);
  if (rows.length === items.length) return items;
  const fresh = new Set(rows.map(keyOf));
  return items.filter((item) => fresh.delete(keyOf(identityOf(item))));
}
