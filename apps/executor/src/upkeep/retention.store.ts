import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

// Ids grow with time, so only the first few rows need looking at. Each stands for up to a few thousand attempts.
const DELETE_FINISHED = statement(
  'executor.delete-finished',
  `with old as (
     delete from executor.results
     where id = any(array(select id from executor.results order by id limit 20 for update skip locked))
       and recorded_at < $1
     returning id
   ), forgotten as (
     delete from executor.attempts where results = any(array(select id from old))
   )
   select count(*) as count from old`,
);

/** Deletes a page of the attempts that finished before `before`, and says whether there were any. */
export async function deleteFinished(db: Queryable, before: Instant): Promise<boolean> {
  return ((await db.query<{ count: number }>(DELETE_FINISHED, [before]))[0]?.count ?? 0) > 0;
}

const DELETE_WITHDRAWALS = statement(
  'executor.delete-withdrawals',
  `with old as (
     delete from catalog.withdrawals where (run, step) in (
       select run, step from catalog.withdrawals w
       where at < $1 and not exists (
         select from executor.attempts a where (a.run, a.step) = (w.run, w.step) and a.body is not null
       )
       order by at limit 5000 for update skip locked
     )
     returning 1
   )
   select count(*) as count from old`,
);

/** The same for withdrawals, except those whose attempt is still unfinished. */
export async function deleteWithdrawals(db: Queryable, before: Instant): Promise<boolean> {
  return ((await db.query<{ count: number }>(DELETE_WITHDRAWALS, [before]))[0]?.count ?? 0) > 0;
}
