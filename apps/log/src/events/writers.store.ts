import { setTimeout as sleep } from 'node:timers/promises';
import type { Queryable } from '@morrow/database';

const LOOK_AGAIN_MS = 5;
const LONGEST_WAIT_MS = 2000;

/** A writer has this lock before its pages have positions, and until they can be seen. Looking holds up nobody. */
const WRITERS = `
  select virtualtransaction as id from pg_locks
  where relation = 'log.event_pages'::regclass and mode = 'RowExclusiveLock' and granted
    and database = (select oid from pg_database where datname = current_database())
    and ($1::text[] is null or virtualtransaction = any($1))`;

/** The position of the newest page that can be seen. */
export async function lastPosition(db: Queryable, workspace: string): Promise<number> {
  const sql = 'select position from log.event_pages where workspace = $1 order by position desc limit 1';
  return (await db.query<{ position: number }>(sql, [workspace]))[0]?.position ?? 0;
}

/** Once this has answered true, no page will ever appear below a position that was seen before the call. */
export async function outlastWriters(db: Queryable): Promise<boolean> {
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  for (let among: string[] | undefined; performance.now() < giveUpAt; await sleep(LOOK_AGAIN_MS)) {
    among = (await db.query<{ id: string }>(WRITERS, [among])).map(({ id }) => id);
    if (among.length === 0) return true;
  }
  return false;
}
