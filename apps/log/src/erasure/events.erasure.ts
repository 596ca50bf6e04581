import { eventKeys } from '@morrow/contracts';
import type { Database, Queryable } from '@morrow/database';
import { EVENTS } from '@morrow/engine';
import { findLines, type PlacedLine } from '../events/pages.store.js';
import { hasRun, removeLines } from '../events/removal.store.js';
import { countRemoved, noteKept, type Erasure } from './erasures.store.js';

const LINES_AT_ONCE = 1000;
const HEARD_AT_ONCE = 2000;

/** Its key is its event's id and 25 characters more. */
const REMOVE_SHARED = `
  delete from resolver.entries where ctid = any(array(
    select e.ctid from unnest($2::text[]) wanted, unnest(array['h', 'r']) kind, lateral (
      select ctid from resolver.entries
      where workspace = $1 and collection = '${EVENTS}' and key > wanted || kind and key < wanted || kind || '~'
        and length(key) = length(wanted) + 25 offset 0) e
    where not ${hasRun('resolver.runs')} and not ${hasRun('log.runs')}))`;

/** Removes the data of these events where it is stored apart, unless a run has it or it is `needed`. */
export async function removeSharedEvents(
  db: Queryable,
  workspace: string,
  ids: readonly string[],
  needed: ReadonlySet<string>,
): Promise<void> {
  const unneeded = [...new Set(ids)].filter((id) => !needed.has(id));
  if (unneeded.length > 0) await db.query(REMOVE_SHARED, [workspace, unneeded]);
}

async function* linesOf(db: Queryable, { workspace, subject, through }: Erasure): AsyncGenerator<PlacedLine[]> {
  let lines: PlacedLine[] = [];
  for await (const line of findLines(db, {
    workspace,
    allOf: eventKeys({ subject }),
    to: through + 1,
    evenDropped: true,
  })) {
    if (line.event.subject !== subject) continue;
    if (lines.push({ ...line, event: { ...line.event, data: '' } }) < LINES_AT_ONCE) continue;
    yield lines;
    lines = [];
  }
  if (lines.length > 0) yield lines;
}

const OF_OTHERS = ['resolver.runs', 'log.runs']
  .map((table) => `select id from ${table} where id = any($1::uuid[]) and subject is distinct from $2`)
  .join(' union ');

/** Notes the runs of others that hold one of its events, and adds those events to `needed`. */
export async function* findOthersRuns(db: Queryable, erasure: Erasure, needed: Set<string>): AsyncGenerator<void> {
  for await (const lines of linesOf(db, erasure)) {
    const holders = lines.flatMap(({ event, effects }) =>
      effects.flatMap(({ code, run }) =>
        run && ['started', 'woke', 'failed'].includes(code) ? { run, event: event.id } : [],
      ),
    );
    const rows = await db.query<{ id: string }>(OF_OTHERS, [holders.map(({ run }) => run), erasure.subject]);
    const others = new Set(rows.map(({ id }) => id));
    for (const { run, event } of holders) if (others.has(run)) needed.add(event);
    yield await noteKept(db, erasure, 'runs', [...others]);
  }
}

/** From the event log, a page at a time. */
export async function* eraseEvents(
  database: Database,
  erasure: Erasure,
  needed: ReadonlySet<string>,
): AsyncGenerator<void> {
  for await (const lines of linesOf(database, erasure)) {
    yield await database.transaction(async (tx) => {
      await removeLines(tx, erasure.workspace, lines);
      await removeSharedEvents(
        tx,
        erasure.workspace,
        lines.flatMap(({ event }) => (event.shared ? event.id : [])),
        needed,
      );
      await countRemoved(tx, erasure, 'events', lines.filter(({ part }) => part !== 'later').length);
    });
  }
}

/** An event's data is text in there, so the first "subject" that is a name is the event's. A key begins with its instant. */
const REMOVE_HEARD = String.raw`
  with page as (
    select collection, key, value from resolver.entries
    where workspace = $1 and (collection, key) > ($2, $3) and collection < 'heard0' order by collection, key limit ${HEARD_AT_ONCE}),
  gone as (
    delete from resolver.entries where workspace = $1 and (collection, key) in (
      select collection, key from page join unnest($4::text[], $5::bigint[]) erased (subject, through)
        on subject = substring(value from '"subject":("(?:[^"\\]|\\.)*")') and left(key, 15)::bigint <= through)
    returning substring(value from '"shared":("(?:[^"\\]|\\.)*")') as shared)
  select collection, key, array(select shared from gone where shared is not null) as shared
  from page order by collection desc, key desc limit 1`;

/** The events that are remembered for runs that listen later. Nothing finds them by subject, so all are looked at. */
export async function* eraseHeard(
  database: Database,
  erasures: readonly Erasure[],
  needed: ReadonlySet<string>,
): AsyncGenerator<void> {
  const workspace = erasures[0]?.workspace ?? '';
  const erased = [erasures.map(({ subject }) => JSON.stringify(subject)), erasures.map(({ through }) => through)];
  type Reached = { collection: string; key: string; shared?: string[] } | undefined;
  for (let reached: Reached = { collection: 'heard/', key: '' }; reached; yield) {
    const params: unknown[] = [workspace, reached.collection, reached.key, ...erased];
    reached = await database.transaction(async (tx) => {
      const [last] = await tx.query<NonNullable<Reached>>(REMOVE_HEARD, params);
      await removeSharedEvents(
        tx,
        workspace,
        last?.shared?.map((key) => (JSON.parse(key) as string).slice(0, -25)) ?? [],
        needed,
      );
      return last;
    });
  }
}
