import { type Queryable, statement } from '@morrow/database';
import type { Ending } from '../attempts/attempt.js';

const APPEND = statement('executor.append-journal', 'insert into executor.journal (leases, endings) values ($1, $2)');

/** Only for attempts with no throttle. */
export function appendEndings(db: Queryable, endings: readonly Ending[]): Promise<unknown> {
  const leases = new Set<number>();
  const bare = endings.map(
    ({ attempt: { workspace, run, step, number }, claim, beganAt, endedAt, outcome }): Ending => {
      if (claim) leases.add(claim.lease);
      return { attempt: { workspace, run, step, number }, claim, hasSlot: false, beganAt, endedAt, outcome };
    },
  );
  return db.query(APPEND, [[...leases], JSON.stringify(bare)]);
}

const TAKE = statement(
  'executor.take-journal',
  `delete from executor.journal
   where id = (select id from executor.journal order by id limit 1 for update skip locked) returning endings`,
);

/** Removes the oldest write, whichever executor made it. */
export async function takeEndings(tx: Queryable): Promise<Ending[] | undefined> {
  const [row] = await tx.query<{ endings: string }>(TAKE);
  return row && (JSON.parse(row.endings) as Ending[]);
}
