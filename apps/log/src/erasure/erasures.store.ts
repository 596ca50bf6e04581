import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

/** Those of one workspace share their searches. */
const AT_ONCE = 200;
const MOST_KEPT = 100;

/** All that came for the subject up to an instant is to go. */
export interface Erasure {
  workspace: string;
  subject: string;
  digest: string;
  through: Instant;
}

const THIS_ONE = 'where workspace = $1 and digest = $2';

/** Takes the oldest that nobody works on, with others of its workspace. If the taker dies, another does all of it again. */
export const takeErasures = (db: Queryable, now: Instant, until: Instant): Promise<Erasure[]> =>
  db.query(
    `with free as (select * from log.erasures where done_at is null and taken_until < $1)
     update log.erasures set taken_until = $2 where taken_until < $1 and (workspace, digest) in (
       select workspace, digest from free where workspace = (select workspace from free order by through limit 1)
       order by through limit ${AT_ONCE})
     returning workspace, subject, digest, through`,
    [now, until],
  );

export const keepTaken = (db: Queryable, erasures: readonly Erasure[], until: Instant): Promise<unknown> =>
  db.query(
    `update log.erasures set taken_until = $4 where workspace = $1 and (digest, through) in (select * from unnest($2::text[], $3::bigint[]))`,
    [erasures[0]?.workspace, erasures.map(({ digest }) => digest), erasures.map(({ through }) => through), until],
  );

export const countRemoved = (
  db: Queryable,
  { workspace, digest }: Erasure,
  what: 'runs' | 'events' | 'dead_letters',
  count: number,
): Promise<unknown> =>
  db.query(`update log.erasures set ${what} = ${what} + $3 ${THIS_ONE}`, [workspace, digest, count]);

export async function noteKept(
  db: Queryable,
  { workspace, digest }: Erasure,
  what: 'runs' | 'letters',
  ids: readonly string[],
): Promise<void> {
  if (ids.length === 0) return;
  await db.query(
    `update log.erasures set kept_${what} = array(select distinct unnest(kept_${what} || $3::text[]) order by 1 limit ${MOST_KEPT}) ${THIS_ONE}`,
    [workspace, digest, ids],
  );
}

/** Leaves one that has been asked for again meanwhile. */
export const finishErasure = (db: Queryable, { workspace, digest, through }: Erasure, now: Instant): Promise<unknown> =>
  db.query(`update log.erasures set subject = null, done_at = $4 ${THIS_ONE} and through = $3`, [
    workspace,
    digest,
    through,
    now,
  ]);
