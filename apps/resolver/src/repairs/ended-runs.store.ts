// A resume takes a run out of the log in the transaction that stores it anew, so it is always in exactly one of the two.
import { lockLog, markReplayed, REMOVE_STORIES, STORY_OF_RUN } from '@morrow/catalog';
import { ACTION_BITS, groupBy, type AttemptRecord, type KeptEvent, type Story } from '@morrow/contracts';
import { statement, type Tx } from '@morrow/database';
import type { EndedRun, ReplayEnd } from '@morrow/engine';

/** Of the attempts of spilled runs, in one transaction. */
const MOST_BYTES = 32 * 1024 * 1024;

const ENDS_OF_A_REPLAY = ['completed', 'failed', 'skipped'] as const;

const READ_RUNS = statement(
  'resume.read-runs',
  `select spilled, actions, ${STORY_OF_RUN} as story
   from (select * from log.runs where id = any($2::uuid[]) and workspace || '' = $1 for update) r`,
);

/** The event, and the last attempt of each step with a status. The documents are null if they pass a bound. */
const READ_SPILLED = statement(
  'resume.read-spilled',
  `select step, case when sum(octet_length(document)) over () <= $3::bigint then document end as document
   from (select '' as key union all select key from log.steps where run = $1 and status = $2) s,
     lateral (select step, document from log.payloads where run = $1 and step = s.key order by number desc limit 1) p`,
);

const READ_MARKS = statement(
  'resume.read-marks',
  'select run, step, replay from log.replays where run = any($1::uuid[])',
);

const TAKE_RUNS = statement(
  'resume.take-runs',
  `with gone as (delete from log.runs where id = any($1::uuid[]) returning id, day, page, line), ${REMOVE_STORIES}`,
);

type Logged = Story & { spilled: boolean; actions: number };

interface Mark {
  run: string;
  step: string;
  replay: string;
}

async function readRuns(tx: Tx, workspace: string, ids: readonly string[]): Promise<Map<string, Logged>> {
  const rows = await tx.query<{ spilled: boolean; actions: number; story: string }>(READ_RUNS, [workspace, ids]);
  const runs = rows.map(({ story, ...row }) => ({ ...(JSON.parse(story) as Story), ...row }));
  return new Map(runs.map((logged) => [logged.run.id, logged]));
}

/** Answers how much it has read, which is Infinity if there was too much. */
async function addSpilled(tx: Tx, story: Story, status: string, mostBytes: number): Promise<number> {
  const rows = await tx.query<{ step: string; document: string | null }>(READ_SPILLED, [
    story.run.id,
    status,
    mostBytes,
  ]);
  let bytes = 0;
  for (const { step, document } of rows) {
    if (document === null) return Infinity;
    bytes += document.length;
    if (step) story.attempts.push(JSON.parse(document) as AttemptRecord);
    else story.event = JSON.parse(document) as KeptEvent;
  }
  return bytes;
}

/** What became of each replay, or of the last replay of that. */
async function readReplays(tx: Tx, workspace: string, marks: readonly Mark[]): Promise<Map<string, ReplayEnd>> {
  if (marks.length === 0) return new Map();
  const ids = marks.map(({ replay }) => replay);
  const [runs, further] = await Promise.all([readRuns(tx, workspace, ids), tx.query<Mark>(READ_MARKS, [ids])]);
  const ends = await readReplays(tx, workspace, further);
  const next = new Map(further.map(({ run, replay }) => [run, ends.get(replay)]));
  for (const run of ids) {
    const logged = runs.get(run);
    const status = ENDS_OF_A_REPLAY.find((end) => (logged?.actions ?? 0) & ACTION_BITS[end]) ?? 'open';
    if (logged?.spilled && status === 'completed') await addSpilled(tx, logged, status, MOST_BYTES);
    ends.set(run, next.get(run) ?? { run, status, outcome: logged?.attempts.at(-1)?.outcome });
  }
  return ends;
}

/** In the order of the ids, as far as fits. Nothing can replay or remove them until the transaction ends. */
export async function readEnded(tx: Tx, workspace: string, ids: readonly string[]): Promise<(EndedRun | undefined)[]> {
  const [, runs, marks] = await Promise.all([
    lockLog(tx, workspace),
    readRuns(tx, workspace, ids),
    tx.query<Mark>(READ_MARKS, [ids]),
  ]);
  const [ends, marksOf] = [await readReplays(tx, workspace, marks), groupBy(marks, ({ run }) => run)];
  const ended: (EndedRun | undefined)[] = [];
  let room = MOST_BYTES;
  for (const id of ids) {
    const logged = runs.get(id);
    if (logged?.spilled && logged.remains) room -= await addSpilled(tx, logged, 'failed', room);
    if (room < 0 && ended.length > 0) break;
    const replays = new Map<string, ReplayEnd>();
    for (const { step, replay } of marksOf.get(id) ?? [])
      replays.set(step, ends.get(replay) ?? { run: replay, status: 'open' });
    ended.push(logged && { ...logged, replays, isTooLarge: room < 0 });
  }
  return ended;
}

/** A replay that failed is marked as taken up by its first run, so that no bulk replay sends it again. */
export async function takeFromLog(tx: Tx, runs: readonly EndedRun[]): Promise<void> {
  if (runs.length === 0) return;
  await tx.query(TAKE_RUNS, [runs.map(({ run }) => run.id)]);
  await markReplayed(
    tx,
    runs.flatMap(({ run: { id }, replays }) =>
      [...replays]
        .filter(([, { status }]) => status === 'failed')
        .map(([key, { run }]): [string, string, string] => [run, key.replace(/\..*/, ''), id]),
    ),
  );
}
