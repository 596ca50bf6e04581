import { newId, type Trigger } from '@morrow/contracts';
import { statement, writeRows, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

const NOTE = statement(
  'resolver.noteRaised',
  'insert into resolver.raised (id, workspace, caused_at) select * from unnest($1::uuid[], $2::text[], $3::bigint[])',
);
const RAISED_BY = statement(
  'resolver.raisedBy',
  'select id from resolver.raised where caused_at <= $1 and workspace = coalesce($2, workspace)',
);
const FORGET = statement('resolver.forgetRaised', 'delete from resolver.raised where id = any($1::uuid[])');

/** One row for each workspace of a batch whose events have set off further ones. */
export async function noteRaised(tx: Queryable, triggers: readonly Trigger[], now: Instant): Promise<void> {
  const earliest = new Map<string, Instant>();
  for (const { workspace, causedAt = Infinity } of triggers) {
    if (causedAt < (earliest.get(workspace) ?? Infinity)) earliest.set(workspace, causedAt);
  }
  await writeRows(
    tx,
    NOTE,
    [...earliest].map((row) => [newId(now), ...row]),
  );
}

export const raisedBy = async (db: Queryable, instant: Instant, workspace?: string): Promise<string[]> =>
  (await db.query<{ id: string }>(RAISED_BY, [instant, workspace])).map(({ id }) => id);

export async function forgetRaised(db: Queryable, ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await db.query(FORGET, [ids]);
}
