import { hash } from 'node:crypto';
import { acceptanceId, eventHash, type Trigger } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface Identity {
  workspace: string;
  source: string;
  id: string;
  /** Tells this coming of the item from another. */
  acceptance?: number;
}

const REMEMBER = statement(
  'resolver.remember',
  `with fresh as (
     insert into resolver.seen (digest, at, acceptance)
     select digest, $2, acceptance from unnest($1::text[]::uuid[], $4::int[]) given (digest, acceptance)
     where not exists (select from resolver.seen_before where digest = given.digest and at >= $3)
     on conflict (digest) do update set at = excluded.at, acceptance = excluded.acceptance where seen.at < $3
     returning digest)
   select case when count(*) < cardinality($1::text[]) then coalesce(array_agg(digest), '{}') end as fresh from fresh`,
);

const RECALL = statement(
  'resolver.recall',
  `select replace(digest::text, '-', '') as digest, at, acceptance
   from (select * from resolver.seen_before union all select * from resolver.seen) seen
   where digest = any($1::text[]::uuid[]) order by at`,
);

interface Period {
  now: Instant;
  since: Instant;
}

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
  { now, since }: Period,
): Promise<boolean[]> {
  if (items.length === 0) return [];
  const identities = items.map(identityOf);
  const digests = identities.map(digestOf);
  const acceptances = new Map<string, number | undefined>();
  for (const [index, digest] of digests.entries())
    if (!acceptances.has(digest)) acceptances.set(digest, identities[index]?.acceptance);
  // Sorted, so that two batches with the same events cannot deadlock.
  const distinct = [...acceptances.keys()].sort();
  const params = [distinct, now, since, distinct.map((digest) => acceptances.get(digest))];
  const [row] = await tx.query<{ fresh: string[] | null }>(REMEMBER, params);
  if (!row?.fresh && distinct.length === items.length) return items.map(() => true);
  const fresh = new Set(row?.fresh?.map((digest) => digest.replaceAll('-', '')) ?? distinct);
  return digests.map((digest) => fresh.delete(digest));
}

const eventIdentity = ({ workspace, event: { source, id }, acceptedAt, sequence, record }: Trigger): Identity => ({
  workspace,
  source,
  id,
  acceptance: record ? eventHash(record, 0) : eventHash(String(sequence), acceptedAt % 2 ** 31),
});

/** No event has an empty source, so these can be remembered among the ids of events. */
const duplicateIdentity = (trigger: Trigger): Identity => ({
  workspace: trigger.workspace,
  source: '',
  id: acceptanceId(trigger),
});

/**
 * Remembers events. A repeat that was accepted apart from the first is a duplicate, once. Any other repeat is one of Morrow's
 * own making.
 */
export async function rememberEvents(
  tx: Queryable,
  triggers: readonly Trigger[],
  period: Period,
): Promise<{ isRepeat: boolean; isDuplicate: boolean }[]> {
  const isFirst = await firstSeen(tx, triggers, eventIdentity, period);
  const repeats = [...triggers.entries()].filter(([index]) => !isFirst[index]);
  const digests = repeats.map(([, trigger]) => digestOf(eventIdentity(trigger)));
  const rows =
    repeats.length > 0
      ? await tx.query<{ digest: string; at: Instant; acceptance: number | null }>(RECALL, [digests])
      : [];
  const firsts = new Map(rows.map((row) => [row.digest, row]));
  const resent = repeats.filter(([, trigger], place) => {
    const { at = Infinity, acceptance = null } = firsts.get(digests[place] ?? '') ?? {};
    // An earlier version kept only when it had applied the first.
    return acceptance === null ? trigger.acceptedAt > at : acceptance !== eventIdentity(trigger).acceptance;
  });
  const isNew = await firstSeen(tx, resent, ([, trigger]) => duplicateIdentity(trigger), period);
  const duplicates = new Set(resent.filter((_, place) => isNew[place]).map(([index]) => index));
  return isFirst.map((first, index) => ({ isRepeat: !first, isDuplicate: duplicates.has(index) }));
}
