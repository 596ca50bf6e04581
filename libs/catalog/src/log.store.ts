// What the log and the resolver both do to ended runs.
import { statement, writeRows, type Tx } from '@morrow/database';

const LOCK = statement('log.lock', `select pg_advisory_xact_lock(hashtext('log.runs'), hashtext($1))`);

/** Held by whoever replays, resumes or deletes the runs of a workspace. */
export const lockLog = (tx: Tx, workspace: string): Promise<unknown> => tx.query(LOCK, [workspace]);

/** For a row of `log.runs` that is called `r`. */
export const STORY_OF_RUN = `(select split_part(stories, E'\\n', line) from log.pages where (id, day) = (page, r.day))`;

/**
 * Ends a statement whose `gone` has rows that it deleted from `log.runs`. A story leaves an empty line behind, so that the
 * others of its page keep their places.
 */
export const REMOVE_STORIES = `
  replays as (delete from log.replays where run = any(array(select id from gone)))
  update log.pages set stories = (
    select string_agg(case when n = any(lines) then '' else story end, E'\\n' order by n)
    from string_to_table(stories, E'\\n') with ordinality u (story, n))
  from (select day, page, array_agg(line) as lines from gone group by day, page) emptied
  where (pages.id, pages.day) = (emptied.page, emptied.day)`;

const MARK = statement(
  'log.mark-replayed',
  `insert into log.replays (run, step, replay) select * from unnest($1::uuid[], $2::text[], $3::uuid[])
   on conflict (run, step) do update set replay = excluded.replay`,
);

/** Says of failed actions which run has taken each up. */
export async function markReplayed(tx: Tx, marks: readonly [run: string, step: string, by: string][]): Promise<void> {
  await writeRows(tx, MARK, marks);
}
