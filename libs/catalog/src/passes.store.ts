// A pass is the one record on which an executor that wants to begin a rehearsed attempt races with every decision about
// its run. Whichever reaches the row first wins, and the other learns of it from the row.
import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface Pass {
  run: string;
  id: string;
  /** The id of the alarm that was rehearsed. */
  alarm: string;
  /** The engine's text. */
  rehearsal: string;
}

export interface TakenPass {
  run: string;
  rehearsal: string;
  takenAt: Instant;
}

const ISSUE = statement(
  'catalog.issue-passes',
  `insert into catalog.passes (run, id, alarm, rehearsal)
   select * from unnest($1::text[]::uuid[], $2::text[]::uuid[], $3::text[], $4::text[])`,
);

/** The caller holds the runs, and has recalled their earlier passes. */
export async function issuePasses(tx: Queryable, passes: readonly Pass[]): Promise<void> {
  if (passes.length === 0) return;
  const columns = (['run', 'id', 'alarm', 'rehearsal'] as const).map((column) => passes.map((pass) => pass[column]));
  await tx.query(ISSUE, columns);
}

const RECALL_PASSES = statement(
  'catalog.recall-passes',
  `with recalled as (delete from catalog.passes where run = any($1::text[]::uuid[]) returning *)
   select run, rehearsal, taken_at as "takenAt" from recalled where taken_at is not null`,
);

/** Removes the passes of runs that the caller holds. It must apply those that had been taken, which are the answer. */
export const recallPasses = (tx: Queryable, runs: readonly string[]): Promise<TakenPass[]> =>
  tx.query(RECALL_PASSES, [runs]);

/** A row that is locked is being recalled. Passing over it also rules out a deadlock with the resolver. */
const TAKE_PASSES = statement(
  'catalog.take-passes',
  `with wanted as (
     select place, (select ctid from catalog.passes p
                    where p.run = g.run and p.id = g.id and taken_at is null for update skip locked) as found
     from unnest($1::text[]::uuid[], $2::text[]::uuid[]) with ordinality g (run, id, place)
     where (select revision from catalog.head) <= $4
   ), taken as (
     update catalog.passes set taken_at = $3 where ctid = any(array(select found from wanted))
   )
   select array(select place::int - 1 from wanted where found is null) as missed
   where (select revision from catalog.head) <= $4`,
);

/**
 * Answers with the indexes of the passes that could not be taken. If the catalog has changed since `revision`, it takes
 * none and answers undefined.
 */
export async function takePasses(
  tx: Queryable,
  passes: readonly Pick<Pass, 'run' | 'id'>[],
  now: Instant,
  revision: number,
): Promise<Set<number> | undefined> {
  const params = [passes.map(({ run }) => run), passes.map(({ id }) => id), now, revision];
  const [row] = await tx.query<{ missed: number[] }>(TAKE_PASSES, params);
  return row && new Set(row.missed);
}
