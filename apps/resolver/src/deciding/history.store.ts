// History is written in the transaction that makes it, so that a run is never missing from the log or behind in it.
import { ADD_EVENT_PAGES, eventPages, newId, type LogEntry, type Story } from '@morrow/contracts';
import { statement, writeRows, type Queryable } from '@morrow/database';
import type { ChangeSet, Tally } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { isAction } from '@morrow/workflow';

const DAY_MS = 86_400_000;
/** Postgres compresses a page as a whole, and unpacks all of it to read one story. */
const PAGE_CHARACTERS = 64 * 1024;
/** A list reads the stories of all its runs. */
const LONGEST_STORY = 32 * 1024;

const ADD_DAY = statement('history.add-day', 'select log.add_day($1)');

const INSERT_PAGES = statement(
  'history.insert-pages',
  'insert into log.pages (id, stories, day) select *, $3::int from unnest($1::uuid[], $2::text[])',
);

const INSERT_RUNS = statement(
  'history.insert-runs',
  `insert into log.runs (id, started_at, page, line, actions, spilled, status, workspace, workflow, subject, event_id, day)
   select *, $12::int from unnest($1::uuid[], $2::bigint[], $3::uuid[], $4::smallint[], $5::smallint[], $6::boolean[],
                                  $7::text[], $8::text[], $9::text[], $10::text[], $11::text[])`,
);

const PUT_STEPS = statement(
  'history.put-steps',
  `insert into log.steps as old (run, ordinal, action, indexes, status, key, document, round_ended_at)
   select run, ordinal, action, indexes::int[], status, key, document, ended
   from unnest($1::uuid[], $2::int[], $3::boolean[], $4::text[], $5::text[], $6::text[], $7::text[], $8::bigint[])
     u (run, ordinal, action, indexes, status, key, document, ended)
   on conflict (run, ordinal, indexes) do update
     set action = excluded.action, status = excluded.status, key = excluded.key, document = excluded.document,
         round_ended_at = excluded.round_ended_at
   where old.document <> excluded.document`,
);

const INSERT_PAYLOADS = statement(
  'history.insert-payloads',
  `insert into log.payloads (run, step, number, document)
   select * from unnest($1::uuid[], $2::text[], $3::int[], $4::text[]) on conflict do nothing`,
);

const INSERT_TALLY = statement('history.insert-tally', 'insert into log.tallies (counts) values ($1)');

const ADD_EVENTS = statement('history.add-events', ADD_EVENT_PAGES);

type Row = readonly unknown[];

function writeSpilled(tx: Queryable, stories: readonly Story[]): unknown[] {
  const [steps, payloads] = [new Map<string, Row>(), [] as Row[]];
  for (const { run, event, attempts, steps: changed } of stories) {
    for (const step of changed) {
      const { key, ordinal, indexes, status } = step;
      steps.set(`${run.id}.${key}`, [
        run.id,
        ordinal,
        isAction(step.kind),
        `{${indexes.join()}}`,
        status,
        key,
        JSON.stringify(step),
        step.inRound && step.endedAt,
      ]);
    }
    if (event) payloads.push([run.id, '', 0, JSON.stringify(event)]);
    for (const attempt of attempts) payloads.push([run.id, attempt.step, attempt.number, JSON.stringify(attempt)]);
  }
  return [writeRows(tx, PUT_STEPS, [...steps.values()]), writeRows(tx, INSERT_PAYLOADS, payloads)];
}

/** A run that has ended is a line of a page and a narrow row that finds it. What is spilled has rows of its own. */
export function writeHistory(tx: Queryable, entries: readonly LogEntry[], now: Instant): Promise<unknown> {
  const pages: { id: string; lines: string[]; size: number }[] = [];
  const [runs, spilled]: [Row[], Story[]] = [[], []];
  for (const entry of entries) {
    const { workspace, run, event, steps, attempts, remains, last } = entry;
    const whole = entry.spilled ? undefined : JSON.stringify({ run, event, steps, attempts, remains } satisfies Story);
    const fits = whole !== undefined && whole.length <= LONGEST_STORY;
    if (!fits) spilled.push(entry);
    if (!last) continue;
    const line = fits ? whole : JSON.stringify({ run, steps: [], attempts: [], remains } satisfies Story);
    let page = pages.at(-1);
    if (!page || page.size > PAGE_CHARACTERS) pages.push((page = { id: newId(now), lines: [], size: 0 }));
    page.size += line.length;
    const { id, startedAt, status, workflow, subject, eventId } = run;
    runs.push([
      id,
      startedAt,
      page.id,
      page.lines.push(line),
      last.actions,
      !fits,
      status,
      workspace,
      workflow,
      subject,
      eventId,
    ]);
  }
  const day = Math.floor(now / DAY_MS);
  const texts = pages.map(({ id, lines }) => [id, lines.join('\n')]);
  return Promise.all([
    runs.length > 0 && tx.query(ADD_DAY, [day]),
    writeRows(tx, INSERT_PAGES, texts, day),
    writeRows(tx, INSERT_RUNS, runs, day),
    ...writeSpilled(tx, spilled),
  ]);
}

export function writeEvents(tx: Queryable, events: ChangeSet['events'], now: Instant): Promise<unknown> | undefined {
  const pages = [...events].flatMap(([workspace, lines]) => eventPages(workspace, lines.values()));
  return writeRows(tx, ADD_EVENTS, pages, now);
}

/** A row of its own, which the log service adds up, so that replicas share no counter. */
export async function writeTally(tx: Queryable, tally: Tally): Promise<void> {
  const counts = [...tally.counts()];
  if (counts.length > 0) await tx.query(INSERT_TALLY, [JSON.stringify(counts)]);
}
