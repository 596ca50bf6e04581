import { randomUUID } from 'node:crypto';
import { statement, type Queryable } from '@morrow/database';
import pLimit from 'p-limit';

/** Once among others, and three times alone. Fewer could be an innocent input and a few unrelated kills. */
const MOST_DEATHS = 4;
const LIFE = randomUUID();
/** So that the next death says which suspect it was. */
const oneAtATime = pLimit(1);

const ACCUSE = statement(
  'suspects.accuse',
  `with deaths as (
     select coalesce(max(count), 0)::int as deaths from (
       select count(*) from messaging.suspects
       where id = any($1::uuid[]) and life <> $2 and at > now() - interval '1 day' group by id) each
   ), accused as (
     insert into messaging.suspects (id, life) select unnest($1::uuid[]), $2 from deaths
     where deaths = 0 or $3 on conflict do nothing
   ), forgotten as (delete from messaging.suspects where at < now() - interval '1 day')
   select deaths from deaths`,
);

const ACQUIT = statement(
  'suspects.acquit',
  'delete from messaging.suspects where id = any($1::uuid[]) and ($2 or life = $3)',
);

/**
 * For inputs that an earlier process may have had in hand. They are noted while `work` runs, so a note that another
 * process left means that it died with them. Such inputs are refused together, and in the end one is refused alone.
 */
export async function guardAgainstCrash(
  db: Queryable,
  ids: readonly string[],
  work: (isSuspect: boolean) => Promise<void>,
): Promise<void> {
  const [{ deaths = 0 } = {}] = await db.query<{ deaths: number }>(ACCUSE, [ids, LIFE, false]);
  if (deaths >= (ids.length > 1 ? 1 : MOST_DEATHS)) {
    throw new Error(`A process died each of the ${deaths} times that it handled this, perhaps for want of memory.`);
  }
  let isInnocent = false;
  try {
    await (deaths > 0 ? oneAtATime(() => db.query(ACCUSE, [ids, LIFE, true]).then(() => work(true))) : work(false));
    isInnocent = true;
  } finally {
    // A note that stays behind at worst has its input handled alone.
    await db.query(ACQUIT, [ids, isInnocent, LIFE]).catch(() => undefined);
  }
}
