import {
  byPosition,
  type AttemptRecord,
  type KeptEvent,
  type MorrowEvent,
  type StepPosition,
  type StepRecord,
  type StepStatus,
} from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import { EVENTS, type RunStart } from '@morrow/engine';
import { isAction } from '@morrow/workflow';
import { readCollection } from './collections.store.js';
import type { History } from './history.js';

/** The most bytes of attempts to read at once, unless one step alone has more. */
const MOST_ATTEMPT_BYTES = 8 * 1024 * 1024;

export interface StepFilter {
  after?: StepPosition;
  key?: string;
  actionsOnly?: boolean;
  status?: StepStatus;
}

/** A step, and what is known of its attempts without reading them. */
export interface LoggedStep {
  history: History;
  step: StepRecord;
  attemptCount: number;
  attemptBytes: number;
  replayedAs?: string;
}

const READ_STEPS = statement(
  'log.read-steps',
  `select s.document, p.count, p.bytes,
          (select replay from log.replays where run = $1 and step = s.key) as replay
   from (select ordinal, indexes, key, document from log.steps
         where run = $1 and (ordinal, indexes) > ($2::int, $3::int[])
           and ($4::text is null or key = $4) and (action or not $5) and ($6::text is null or status = $6)
         order by ordinal, indexes limit $7) s,
     lateral (select count(*), coalesce(sum(octet_length(document)), 0) as bytes from log.payloads
              where run = $1 and step = s.key) p
   order by s.ordinal, s.indexes`,
);

const READ_PAYLOADS = statement(
  'log.read-payloads',
  `select document from log.payloads where run = $1 and step = any($2::text[])`,
);

const LIST_ATTEMPTS = statement(
  'log.list-attempts',
  `select step, number, octet_length(document) as "attemptBytes" from log.payloads
   where run = $1 and step <> ''`,
);

const READ_RUN_START = statement(
  'log.read-run-start',
  'select run_start as "runStart" from resolver.runs where id = $1',
);

const READ_REPLAYS = statement('log.read-replays', `select step, replay from log.replays where run = $1`);

/** A run's steps in document order, wherever they are kept. */
export async function readSteps(
  db: Queryable,
  history: History,
  filter: StepFilter,
  limit: number,
): Promise<LoggedStep[]> {
  const { after = { ordinal: -1, indexes: [] }, key, actionsOnly = false, status } = filter;
  const where = [history.run.id];
  if (history.spilled) {
    const rows = await db.query<{ document: string; count: number; bytes: number; replay: string | null }>(READ_STEPS, [
      ...where,
      after.ordinal,
      after.indexes,
      key,
      actionsOnly,
      status,
      limit,
    ]);
    return rows.map(({ document, count, bytes, replay }) => ({
      history,
      step: JSON.parse(document) as StepRecord,
      attemptCount: count,
      attemptBytes: bytes,
      replayedAs: replay ?? undefined,
    }));
  }
  const hasFailed = history.steps.some((step) => step.status === 'failed');
  const replays = hasFailed ? await db.query<{ step: string; replay: string }>(READ_REPLAYS, where) : [];
  return history.steps
    .filter((step) => byPosition(step, after) > 0 && (isAction(step.kind) || !actionsOnly))
    .filter((step) => step.key === (key ?? step.key) && step.status === (status ?? step.status))
    .sort(byPosition)
    .slice(0, limit)
    .map((step) => ({
      history,
      step,
      attemptCount: history.attempts.filter((attempt) => attempt.step === step.key).length,
      attemptBytes: 0,
      replayedAs: replays.find((replay) => replay.step === step.key)?.replay,
    }));
}

/** How many of the steps, from the first on, can have their attempts read at once. */
export function fitting(steps: readonly { attemptBytes: number }[]): number {
  let bytes = 0;
  const tooMuch = steps.findIndex(({ attemptBytes }) => (bytes += attemptBytes) > MOST_ATTEMPT_BYTES);
  return tooMuch < 0 ? steps.length : Math.max(tooMuch, 1);
}

/** All of a run's attempts, without reading them. */
export async function listAttempts(
  db: Queryable,
  { run, spilled, attempts }: History,
): Promise<{ step: string; number: number; attemptBytes: number }[]> {
  if (spilled) return db.query(LIST_ATTEMPTS, [run.id]);
  return attempts.map(({ step, number }) => ({ step, number, attemptBytes: 0 }));
}

/** By the step's key, first attempt first. */
export async function readAttempts(
  db: Queryable,
  history: History,
  keys: readonly string[],
): Promise<Map<string, AttemptRecord[]>> {
  const attempts = history.spilled ? await readPayloads<AttemptRecord>(db, history, keys) : history.attempts;
  const byStep = new Map(keys.map((key): [string, AttemptRecord[]] => [key, []]));
  for (const attempt of attempts.toSorted((a, b) => a.number - b.number)) byStep.get(attempt.step)?.push(attempt);
  return byStep;
}

/** The event of a spilled run is copied to the log only as the run ends. */
async function readKeptEvent(db: Queryable, history: History): Promise<KeptEvent | undefined> {
  if (!history.spilled) return history.event;
  const [open] = history.isOpen ? await db.query<{ runStart: string }>(READ_RUN_START, [history.run.id]) : [];
  return open ? (JSON.parse(open.runStart) as RunStart).event : (await readPayloads<KeptEvent>(db, history, ['']))[0];
}

export async function readEvent(db: Queryable, history: History): Promise<MorrowEvent | undefined> {
  const kept = await readKeptEvent(db, history);
  if (kept?.shared === undefined) return kept;
  const { shared, ...head } = kept;
  const [entry] = await readCollection(db, history.workspace, EVENTS, shared);
  return entry && { ...head, data: entry[1] };
}

async function readPayloads<Payload>(db: Queryable, { run }: History, keys: readonly string[]): Promise<Payload[]> {
  const rows = await db.query<{ document: string }>(READ_PAYLOADS, [run.id, keys]);
  return rows.map(({ document }) => JSON.parse(document) as Payload);
}
