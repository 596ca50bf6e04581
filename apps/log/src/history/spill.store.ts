import { statement, type Tx } from '@morrow/database';
import { OPEN, partitionOf } from './days.js';
import { type History, isAction } from './history.js';

/** The tables whose rows belong to a run and share its partition. */
export const PARTS = ['steps', 'payloads', 'replays'] as const;

const PUT_STEPS = statement(
  'log.put-steps',
  `with written as (
     insert into log.steps as old (run, day, ordinal, revision, measured_in, action, indexes, status, workspace, key, document)
     select run::uuid, day, ordinal, revision, nullif(measured_in, 0), action = 1, indexes::int[], status, workspace, key, document
     from unnest($1::text[], $2::int[], $3::int[], $4::int[], $5::int[], $6::int[], $7::text[], $8::text[], $9::text[],
                 $10::text[], $11::text[])
       u (run, day, ordinal, revision, measured_in, action, indexes, status, workspace, key, document)
     on conflict (run, ordinal, indexes, day) do update
     set revision = excluded.revision, status = excluded.status, document = excluded.document,
         measured_in = coalesce(old.measured_in, excluded.measured_in)
     where old.revision < excluded.revision
     returning run, key, revision, measured_in)
   select run, key from written where measured_in = revision`,
);

const PUT_PAYLOADS = statement(
  'log.put-payloads',
  `insert into log.payloads (run, day, workspace, step, number, document)
   select * from unnest($1::text[]::uuid[], $2::int[], $3::text[], $4::text[], $5::int[], $6::text[])
   on conflict do nothing`,
);

const MOVES = PARTS.map((table) =>
  statement(`log.move-${table}`, `update log.${table} set day = $2 where day = ${OPEN} and run = any($1::uuid[])`),
);

const REMOVALS = PARTS.map((table) =>
  statement(`log.remove-${table}`, `delete from log.${table} where run = any($1::uuid[])`),
);

/** Answers the steps whose lateness had not been stored before. */
export async function putSteps(tx: Tx, histories: readonly History[]): Promise<{ run: string; key: string }[]> {
  const rows = histories.flatMap(({ workspace, run, steps }) =>
    [...steps.values()].map((step) => ({ workspace, run, step })),
  );
  if (!rows.length) return [];
  return tx.query(PUT_STEPS, [
    rows.map(({ run }) => run.id),
    rows.map(({ run }) => partitionOf(run)),
    rows.map(({ step }) => step.ordinal),
    rows.map(({ step }) => step.revision),
    rows.map(({ step }) => (step.latenessMs === undefined ? 0 : step.revision)),
    rows.map(({ step }) => Number(isAction(step))),
    rows.map(({ step }) => `{${step.indexes.join()}}`),
    rows.map(({ step }) => step.status),
    rows.map(({ workspace }) => workspace),
    rows.map(({ step }) => step.key),
    rows.map(({ step }) => JSON.stringify(step)),
  ]);
}

export async function putPayloads(tx: Tx, histories: readonly History[]): Promise<void> {
  const rows = histories.flatMap(({ workspace, run, event, attempts }) => [
    ...(event === undefined ? [] : [{ workspace, run, step: '', number: 0, document: event }]),
    ...[...attempts.values()].map((attempt) => ({ workspace, run, ...attempt, document: JSON.stringify(attempt) })),
  ]);
  if (!rows.length) return;
  await tx.query(PUT_PAYLOADS, [
    rows.map((row) => row.run.id),
    rows.map((row) => partitionOf(row.run)),
    rows.map((row) => row.workspace),
    rows.map((row) => row.step),
    rows.map((row) => row.number),
    rows.map((row) => row.document),
  ]);
}

/** Moves the parts of runs that have just ended out of the open partitions. */
export async function moveParts(tx: Tx, histories: readonly History[]): Promise<void> {
  const days = [...new Set(histories.map(({ run }) => partitionOf(run)))];
  await Promise.all(
    days.flatMap((day) => {
      const ids = histories.filter(({ run }) => partitionOf(run) === day).map(({ run }) => run.id);
      return MOVES.map((move) => tx.query(move, [ids, day]));
    }),
  );
}

export async function removeParts(tx: Tx, ids: readonly string[]): Promise<void> {
  if (ids.length) await Promise.all(REMOVALS.map((removal) => tx.query(removal, [ids])));
}
