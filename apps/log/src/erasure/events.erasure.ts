import { eventKeys, type KeptEvent } from '@morrow/contracts';
import type { Database, Queryable } from '@morrow/database';
import { ARRIVALS, EVENTS } from '@morrow/engine';
import { findLines, type PlacedLine, type Search } from '../events/pages.store.js';
import { removeLines } from '../events/removal.store.js';
import { withStories } from '../history/list-statements.js';
import { countRemoved, noteKept, type Erasure } from './erasures.store.js';

const AT_ONCE = { lines: 1000, runs: 100, kept: 2000 };
const NO_ID = '00000000-0000-0000-0000-000000000000';

/** Data that is stored apart is emptied, and not removed, so that another's run which still names it can go on. */
async function emptyShared(db: Queryable, workspace: string, keys: readonly (string | undefined)[]): Promise<void> {
  const sql = `update resolver.entries set value = '{}' where workspace = $1 and collection = '${EVENTS}' and key = any($2::text[])`;
  const given = keys.filter((key) => key !== undefined);
  if (given.length > 0) await db.query(sql, [workspace, given]);
}

const OF_OTHERS = ['resolver.runs', 'log.runs']
  .map(
    (table) => `select id from ${table} where id = any($1::uuid[]) and (subject is null or subject <> all($2::text[]))`,
  )
  .join(' union ');

const RUNS = `
  select id, started_at as "startedAt" from log.runs
  where subject = $2 and workspace || '' = $1 and started_at <= $3 and (started_at, id) > ($4, $5)
  order by started_at, id limit ${AT_ONCE.runs}`;

/** Of stories, and of the events and attempts of spilled runs. Users' text cannot match: in JSON its quotes are escaped. */
const TRACES = `
  select case when strpos(document, '"shared":') > 0 and "hasEvent" then document end as "withShared",
    array(select found[1] from regexp_matches(document, '"id":"(msg_[^"]+)"', 'g') found
          where strpos(document, '"kind":"emit"') > 0) as actions
  from (select story as document, true as "hasEvent" from (${withStories('select * from log.runs where id = any($1::uuid[])')}) s
        union all select document, step = '' from log.payloads where run = any($1::uuid[])) documents
  where strpos(document, '"shared":') > 0 or strpos(document, '"kind":"emit"') > 0`;

const textAfter = (name: string): string => String.raw`substring(value from '"${name}":("(?:[^"\\]|\\.)*")')`;

/** A key begins with its event's instant. */
const REMOVE_KEPT = String.raw`
  with page as (
    select collection, key, ${textAfter('subject')} as about, substring(value from '"id":"msg_([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})_')::uuid as raiser
    from resolver.entries
    where workspace = $1 and (collection, key) > ($2, $3) and collection < $7 order by collection, key limit ${AT_ONCE.kept}),
  gone as (
    delete from resolver.entries where workspace = $1 and (collection, key) in (
      select collection, key from page join unnest($5::text[], $6::bigint[]) erased (about, through) using (about)
      where left(key, 15)::bigint <= through
      union all
      select collection, key from page
      where about is null and exists (select from log.runs where id = raiser and workspace || '' = $1 and subject || '' = any($4::text[])))
    returning ${textAfter('shared')} as shared)
  select collection, key, array(select shared from gone where shared is not null) as shared
  from page order by collection desc, key desc limit 1`;

/** Erases the events of a workspace's erasures. It needs their runs, and so comes before those are removed. */
export class EventsErasure {
  private readonly workspace: string;
  private readonly subjects: string[];

  constructor(
    private readonly database: Database,
    private readonly erasures: readonly Erasure[],
  ) {
    this.workspace = erasures[0]?.workspace ?? '';
    this.subjects = erasures.map(({ subject }) => subject);
  }

  async *steps(): AsyncGenerator<void> {
    yield* this.eraseKept(ARRIVALS, `${ARRIVALS}0`);
    for (const name of ['heard', 'joined']) yield* this.eraseKept(`${name}/`, `${name}0`);
    for (const erasure of this.erasures) {
      const { subject, through } = erasure;
      yield* this.eraseLines(
        erasure,
        { allOf: eventKeys({ subject }), to: through + 1 },
        (event) => event.subject === subject,
      );
      yield* this.eraseOfRuns(erasure);
    }
  }

  /** From the event log. The runs of others that the events reached are noted, and so is an event that is about another. */
  private async *eraseLines(
    erasure: Erasure,
    search: Omit<Search, 'workspace'>,
    isSought: (event: KeptEvent) => boolean,
  ): AsyncGenerator<void> {
    let lines: PlacedLine[] = [];
    for await (const line of findLines(this.database, { ...search, workspace: this.workspace, evenDropped: true })) {
      if (isSought(line.event)) lines.push({ ...line, event: { ...line.event, data: '' } });
      if (lines.length < AT_ONCE.lines) continue;
      yield await this.erasePage(erasure, lines);
      lines = [];
    }
    if (lines.length > 0) yield await this.erasePage(erasure, lines);
  }

  private erasePage(erasure: Erasure, found: readonly PlacedLine[]): Promise<void> {
    const holders = found.flatMap(({ effects }) =>
      effects.flatMap(({ code, run }) => (run && ['started', 'joined', 'woke', 'failed'].includes(code) ? run : [])),
    );
    const lines = found.filter(({ event: { subject = erasure.subject } }) => subject === erasure.subject);
    return this.database.transaction(async (tx) => {
      const others = await tx.query<{ id: string }>(OF_OTHERS, [holders, this.subjects]);
      await noteKept(
        tx,
        erasure,
        'runs',
        others.map(({ id }) => id),
      );
      await removeLines(tx, this.workspace, lines);
      await emptyShared(
        tx,
        this.workspace,
        lines.map(({ event }) => event.shared),
      );
      await countRemoved(tx, erasure, 'events', lines.filter(({ part }) => part !== 'later').length);
    });
  }

  /** A run may outlast its event's line. And what it emitted with no subject has its action's id, and its subject's data. */
  private async *eraseOfRuns(erasure: Erasure): AsyncGenerator<void> {
    const { workspace, subject, through } = erasure;
    for (let after: { id: string; startedAt: number } | undefined = { id: NO_ID, startedAt: 0 }; after; yield) {
      const runs: NonNullable<typeof after>[] = await this.database.query(RUNS, [
        workspace,
        subject,
        through,
        after.startedAt,
        after.id,
      ]);
      const rows = await this.database.query<{ withShared: string | null; actions: string[] }>(TRACES, [
        runs.map(({ id }) => id),
      ]);
      const events = rows.flatMap(({ withShared }) =>
        withShared ? (JSON.parse(withShared) as KeptEvent & { event?: KeptEvent }) : [],
      );
      await emptyShared(
        this.database,
        workspace,
        events.map((each) => each.event ?? each).map((event) => (event.subject === subject ? event.shared : undefined)),
      );
      const ids = new Set(rows.flatMap(({ actions }) => actions));
      const search = { anyOf: [...ids].flatMap((id) => eventKeys({ id })), from: runs[0]?.startedAt };
      if (ids.size > 0)
        yield* this.eraseLines(erasure, search, ({ id, source }) => ids.has(id) && source.startsWith('morrow/'));
      after = runs[AT_ONCE.runs - 1];
    }
  }

  /** The events that are kept for runs that listen or collect. Nothing finds them by subject, so all are looked at. */
  private async *eraseKept(from: string, before: string): AsyncGenerator<void> {
    const { workspace, subjects, erasures } = this;
    const erased = [
      subjects,
      subjects.map((subject) => JSON.stringify(subject)),
      erasures.map(({ through }) => through),
    ];
    type Reached = { collection: string; key: string; shared?: string[] } | undefined;
    for (let reached: Reached = { collection: from, key: '' }; reached; yield) {
      const params: unknown[] = [workspace, reached.collection, reached.key, ...erased, before];
      reached = await this.database.transaction(async (tx) => {
        const [last] = await tx.query<NonNullable<Reached>>(REMOVE_KEPT, params);
        await emptyShared(tx, workspace, last?.shared?.map((key) => JSON.parse(key) as string) ?? []);
        return last;
      });
    }
  }
}
