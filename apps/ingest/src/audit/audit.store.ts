import { ROOT, type Principal } from '@morrow/catalog';
import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';
import type { AuditQuery, Entry } from './audit.schema.js';

const REMOVED_AT_ONCE = 1000;
const FIRST_ID = '00000000-0000-0000-0000-000000000000';

export type EntryRow = Pick<Entry, 'id' | 'workspace' | 'action' | 'key' | 'keyId'> &
  Record<'target' | 'filter' | 'details', string | null> & { at: Instant; count: number | null };

const newestOf = (scope: string): string => `(
  select id, at, workspace, action, key_name as key, key_id as "keyId", target, filter, details, count
  from catalog.audit
  where ${scope} and at >= $3 and at < $4 and (at, id) < ($5::bigint, $6::uuid)
    and ($7::text is null or $7 in (action, split_part(action, '.', 1)))
    and ($8::text is null or $8 in (key_name, key_id))
  order by at desc, id desc limit $9)`;

const LIST = `${newestOf('workspace = $1')} union all ${newestOf(`$2 and key_id = '${ROOT.key.id}' and workspace <> $1`)}
  order by at desc, id desc limit $9`;

/** Newest first. The root key also sees what it has itself done in other workspaces. */
export function listEntries(
  db: Queryable,
  { workspace, root }: Principal,
  { action, key, from = 0, to = Number.MAX_SAFE_INTEGER }: AuditQuery,
  before: [Instant, string] = [to, FIRST_ID],
  limit: number,
): Promise<EntryRow[]> {
  return db.query(LIST, [workspace, root, from, to, ...before, action, key, limit]);
}

/** Answers whether there may be more. Ids sort by time. */
export async function removeEntries(db: Queryable, before: Instant): Promise<boolean> {
  const removed = await db.query(
    `delete from catalog.audit
     where id = any(array(select id from catalog.audit order by id limit ${REMOVED_AT_ONCE})) and at < $1 returning 1`,
    [before],
  );
  return removed.length > 0;
}
