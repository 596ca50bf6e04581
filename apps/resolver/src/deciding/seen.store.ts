import { hash } from 'node:crypto';
import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface Identity {
  workspace: string;
  source: string;
  id: string;
}

const REMEMBER = statement(
  'resolver.remember',
  `with fresh as (
     insert into resolver.seen (digest, at)
     select digest, $2 from unnest($1::text[]::uuid[]) given (digest)
     where not exists (select from resolver.seen_before where digest = given.digest and at >= $3)
     on conflict (digest) do update set at = excluded.at where seen.at < $3
     returning digest)
   select case when count(*) < cardinality($1::text[]) then coalesce(array_agg(digest), '{}') end as fresh from fresh`,
);

/** This is stored. */
function digestOf({ workspace, source, id }: Identity): string {
  const hex = hash('sha256', `${workspace}/${Buffer.byteLength(source)}/${source}${id}`);
  return hex.slice(0, 32);
}

/** Remembers the items, and says of each whether it is the first of its identity from `since` on. */
export async function firstSeen<T>(
  tx: Queryable,
  items: readonly T[],
  identityOf: (item: T) => Identity,
  { now, since }: { now: Instant; since: Instant },
): Promise<boolean[]> {
  if (items.length === 0) return [];
  const digests = items.map((item) => digestOf(identityOf(item)));
  // Sorted, so that two batches with the same events cannot deadlock.
  const distinct = [...new Set(digests)].sort();
  const [row] = await tx.query<{ fresh: string[] | null }>(REMEMBER, [distinct, now, since]);
  if (!row?.fresh && distinct.length === items.length) return items.map(() => true);
  const fresh = new Set(row?.fresh?.map((digest) => digest.replaceAll('-', '')) ?? distinct);
  return digests.map((digest) => fresh.delete(digest));
}
