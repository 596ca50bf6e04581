import { randomUUID } from 'node:crypto';
import type { Tx } from '../../transaction.js';
import { insertInto, type Attempt, type Convert } from './format-1.js';

/** An attempt whose result the resolver has not had. Its batch is named after its run. */
export interface Unanswered extends Attempt {
  run: string;
  workflow: string;
  index: number;
}

interface Row {
  n: number;
  lease: number | null;
  arrival: number | null;
  results: number | null;
  /** From the journal. */
  result: string | null;
  body: string | null;
  due_at: number | null;
  not_after: number | null;
  throttle_limit: number | null;
  endpoint: string | null;
  throttle: string | null;
  switches: string | null;
}

type Identified = Attempt & { run: string };

const keyOf = ({ run, step, number }: Identified): string => `${run}/${step}/${number}`;

/** Lays out the journal's outcomes so that they can be found by their attempts. */
export const indexJournal: Convert = async (tx) => {
  const [row] = await tx.query<{ endings: string }>(
    'delete from v1_executor.journal where id = (select min(id) from v1_executor.journal) returning endings',
  );
  if (!row) return undefined;
  type Ending = { attempt: Identified; beganAt: number; endedAt: number; outcome: unknown };
  const rows = (JSON.parse(row.endings) as Ending[]).map(({ attempt, beganAt, endedAt, outcome }) => {
    return [attempt.run, attempt.step, attempt.number, JSON.stringify({ ...attempt, beganAt, endedAt, outcome })];
  });
  await insertInto(
    tx,
    'v1_executor.endings',
    'run uuid, step text, number int, result text',
    rows,
    'on conflict do nothing',
  );
  return { count: rows.length };
};

async function recordedResults(tx: Tx, rows: readonly Row[], keys: ReadonlySet<string>): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const id of new Set(rows.flatMap(({ results }) => results ?? []))) {
    const [row] = await tx.query<{ results: string }>('select results from v1_executor.results where id = $1', [id]);
    for (const result of JSON.parse(row?.results ?? '[]') as Identified[]) {
      if (keys.has(keyOf(result))) found.set(keyOf(result), JSON.stringify(result));
    }
  }
  return found;
}

/** In rows that sort before any that a process will write, and are small enough for Kafka. */
function outboxRows(results: readonly string[]): unknown[][] {
  const parcels: { texts: string[]; size: number }[] = [];
  for (const text of results) {
    let parcel = parcels.at(-1);
    if (!parcel || parcel.size > 100_000) parcels.push((parcel = { texts: [], size: 0 }));
    parcel.texts.push(text);
    parcel.size += text.length;
  }
  const time = (Date.now() - 60_000).toString(16).padStart(12, '0');
  const id = (): string => `${time.slice(0, 8)}-${time.slice(8)}${randomUUID().slice(13)}`;
  return parcels.map(({ texts }) => ['results', id(), 2, texts.length, `[${texts.join()}]`]);
}

/**
 * One that is finished has its result sent again, one that is claimed is left to the recovery of its lease, and one that
 * is queued keeps its place. Answers with those that had not reached the executor.
 */
export async function convertAttempts(tx: Tx, unanswered: readonly Unanswered[]): Promise<Unanswered[]> {
  if (unanswered.length === 0) return [];
  const rows = await tx.query<Row>(
    `select n, a.*, e.result from unnest($1::uuid[], $2::text[], $3::int[]) with ordinality u (run, step, number, n)
       join v1_executor.attempts a using (run, step, number) left join v1_executor.endings e using (run, step, number)`,
    (['run', 'step', 'number'] as const).map((column) => unanswered.map((attempt) => attempt[column])),
  );
  const recorded = await recordedResults(tx, rows, new Set(unanswered.map(keyOf)));
  const rowOf = new Map(rows.map((row) => [unanswered[row.n - 1], row]));
  const admitted = new Map<string, number[]>();
  const [finished, claims, queued]: [[string, string][], unknown[][], unknown[][]] = [[], [], []];
  for (const attempt of unanswered) {
    const { run, step, number, workflow, index } = attempt;
    const row = rowOf.get(attempt);
    if (!row) continue;
    if (!admitted.get(run)?.push(index)) admitted.set(run, [index]);
    const result = recorded.get(keyOf(attempt)) ?? row.result;
    if (result !== null) finished.push([run, result]);
    if (result !== null || row.body === null) continue;
    const old = JSON.parse(row.body) as { workspace: string };
    const body = JSON.stringify({ ...old, workflow, batch: run, index });
    if (row.lease !== null) claims.push([row.lease, (row.arrival ?? 0) % 2 ** 31, '{0}', `[${body}]`]);
    else {
      const { due_at, not_after, throttle_limit, endpoint, throttle, switches } = row;
      queued.push([
        run,
        step,
        number,
        run,
        index,
        old.workspace,
        workflow,
        due_at,
        not_after,
        throttle_limit,
        `${old.workspace}/${endpoint}`,
        throttle,
        switches,
        body,
      ]);
    }
  }
  const batches = [...admitted].map(([id, indexes]) => [id, Date.now(), 0, `{${indexes.join()}}`]);
  await insertInto(tx, 'executor.batches', 'id uuid, at bigint, earlier int, admitted int[]', batches);
  await insertInto(tx, 'executor.claims', 'lease int, number int, open int[], attempts text', claims);
  await insertInto(
    tx,
    'executor.attempts',
    `run uuid, step text, number int, batch uuid, index int, workspace text, workflow text, due_at bigint, not_after bigint,
     throttle_limit bigint, queue text, throttle text, switches text, body text`,
    queued,
  );
  await insertInto(
    tx,
    'executor.results',
    'batch uuid, results text',
    finished.map(([run, result]) => [run, `[${result}]`]),
  );
  const messages = outboxRows(finished.map(([, result]) => result));
  await insertInto(tx, 'messaging.outbox', 'topic text, id uuid, version int, count int, payload text', messages);
  return unanswered.filter((attempt) => !rowOf.has(attempt));
}
