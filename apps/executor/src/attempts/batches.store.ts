import type { Attempt, AttemptResult } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { keyOf, type Routed } from './attempt.js';

/** Sorted, so that two executors with the same batches cannot deadlock. */
const ADMIT = statement(
  'executor.admit',
  `insert into executor.batches as old (id, at, earlier, admitted)
   select id, $3, 0, indexes::int[] from unnest($1::uuid[], $2::text[]) u (id, indexes) order by id
   on conflict (id) do update set at = excluded.at, earlier = cardinality(old.admitted),
     admitted = old.admitted || array(select unnest(excluded.admitted) except select unnest(old.admitted))
   returning id, admitted[:earlier] as before`,
);

/** Answers with the places in the list of those that have been admitted before, or that it holds twice. */
export async function noteAdmitted(tx: Queryable, attempts: readonly Attempt[], now: Instant): Promise<Set<number>> {
  const given = new Map<string, number[]>();
  for (const { batch, index } of attempts) if (!given.get(batch)?.push(index)) given.set(batch, [index]);
  const lists = [...given.values()].map((indexes) => `{${indexes.join()}}`);
  const rows = await tx.query<{ id: string; before: number[] }>(ADMIT, [[...given.keys()], lists, now]);
  const known = new Map(rows.map(({ id, before }) => [id, new Set(before)]));
  const repeats = new Set<number>();
  for (const [position, { batch, index }] of attempts.entries()) {
    if (known.get(batch)?.has(index)) repeats.add(position);
    known.get(batch)?.add(index);
  }
  return repeats;
}

const INSERT_RESULTS = statement(
  'executor.insert-results',
  'insert into executor.results (batch, results) select * from unnest($1::uuid[], $2::text[])',
);

/** One row for each batch. They are read only if the resolver asks again for an attempt whose result was lost. */
export function insertResults(tx: Queryable, byBatch: ReadonlyMap<string, AttemptResult[]>): Promise<unknown> {
  return tx.query(INSERT_RESULTS, [[...byBatch.keys()], [...byBatch.values()].map((list) => JSON.stringify(list))]);
}

/** A row can hold megabytes of answers. */
const ROWS_AT_ONCE = 16;

const READ_RESULTS = statement(
  'executor.read-results',
  `select batch, id, results from executor.results
   where batch = any($1::uuid[]) and (batch, id) > ($2, $3) order by batch, id limit ${ROWS_AT_ONCE}`,
);

/** The stored results of those that are finished. */
export async function readResults(tx: Queryable, routed: readonly Routed[]): Promise<AttemptResult[]> {
  const keys = new Set(routed.map(({ attempt }) => keyOf(attempt)));
  let batches = [...new Set(routed.map(({ attempt }) => attempt.batch))].sort();
  const found: AttemptResult[] = [];
  for (let after = { batch: batches[0], id: 0 }; ;) {
    const rows = await tx.query<{ batch: string; id: number; results: string }>(READ_RESULTS, [
      batches,
      after.batch,
      after.id,
    ]);
    for (const { results } of rows) {
      found.push(...(JSON.parse(results) as AttemptResult[]).filter((result) => keys.has(keyOf(result))));
    }
    const last = rows[ROWS_AT_ONCE - 1];
    if (!last) return found;
    after = last;
    batches = batches.slice(batches.indexOf(last.batch));
  }
}
