import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '@morrow/catalog';
import { isId } from '@morrow/contracts';
import type { Tx } from '@morrow/database';
import {
  EVENTS,
  frameKeysOf,
  framesOf,
  SUBJECTS,
  type Entry,
  type RunStart,
  type Source,
  type Workspace,
} from '@morrow/engine';
import { TooMuchWork } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import type { RunStartCache } from './run-start.cache.js';
import { readRunLists, type RunList } from './runs.store.js';
import {
  lockKeys,
  lockRuns,
  readEntries,
  readPages,
  readRunStarts,
  type EntryKey,
  type PageKey,
  type RunRow,
} from './snapshot.store.js';

/** Fetched beyond what was asked for, since a batch may remove a few entries from the front before it asks again. */
const PAGE_SLACK = 8;

/** Of runs with their events, of entries, and of pages. A small message can name something large. */
const MOST_BYTES = 16 * 1024 * 1024;

/** Questions of one kind, and the answers that have been fetched. */
class Questions<Question, Answer> {
  readonly answers = new Map<string, Answer>();
  private readonly asked = new Map<string, Question>();
  private open = new Map<string, Question>();
  /** Set when an answer is not what a decision may have been told, which for a new question is "nothing". */
  surprised = false;

  constructor(private readonly isSame: (told: Answer | undefined, answer: Answer) => boolean = Object.is) {}

  get waiting(): boolean {
    return this.open.size > 0;
  }

  ask(id: string, question: Question): undefined {
    this.open.set(id, question);
    this.asked.set(id, question);
  }

  pending(id: string): Question | undefined {
    return this.open.get(id);
  }

  /** What was read before a lock was taken may be stale. */
  askAgain(mayBeStale: (question: Question) => boolean = () => true): void {
    for (const [id, question] of this.asked) if (mayBeStale(question)) this.open.set(id, question);
  }

  /** `fetch` gives the answers in the order of the questions. */
  async answer(fetch: (questions: Question[]) => Promise<Answer[]>): Promise<void> {
    if (!this.waiting) return;
    const { open } = this;
    this.open = new Map();
    const answers = await fetch([...open.values()]);
    for (const [index, id] of [...open.keys()].entries()) {
      const answer = answers[index] as Answer;
      if (!this.isSame(this.answers.get(id), answer)) this.surprised = true;
      this.answers.set(id, answer);
    }
  }
}

const entryId = (workspace: string, collection: string, key: string): string => `${workspace}\0${collection}\0${key}`;

/**
 * The part of the stored state that a batch needs. It learns what that is from the questions that it cannot answer,
 * and fetches each kind with one statement.
 *
 * Locks are only ever taken all at once, key locks and then runs, each sorted. When one more turns out to be needed,
 * all are let go and taken again, so batches cannot deadlock over them.
 */
export class Snapshot implements Source {
  workspaces: ReadonlyMap<string, Workspace> = new Map();
  /** Ids made in this batch. Nothing is stored under them, so there is no need to look. */
  readonly newIds = new Set<string>();
  private readonly keyLocks = new Questions<string, true>(() => true);
  private readonly runs = new Questions<string, RunRow | undefined>((told, row) => told?.state === row?.state);
  private readonly runStarts = new Questions<string, RunStart | undefined>();
  private readonly entries = new Questions<EntryKey, string | undefined>();
  private readonly pages = new Questions<PageKey, { limit: number; entries: Entry[] }>((told, { entries }) =>
    isDeepStrictEqual(told?.entries ?? [], entries),
  );
  private readonly runLists = new Questions<RunList, string[]>((told = [], ids) => isDeepStrictEqual(told, ids));
  private readonly versions = new Questions<[string, string, number], Workflow>();
  private fetched = false;

  constructor(
    private readonly tx: Tx,
    private readonly catalog: Catalog,
    private readonly runStartCache: RunStartCache,
    /** How many inputs the batch has. With more than one, what it fetches is bounded. */
    private readonly inputs: number,
  ) {}

  private get mostBytes(): number | undefined {
    return this.inputs > 1 ? MOST_BYTES : undefined;
  }

  /** Whether some question since the last fetch was answered with a guess. */
  get guessed(): boolean {
    return this.kinds.some((kind) => kind.waiting);
  }

  private get kinds(): { waiting: boolean; surprised: boolean }[] {
    return [this.keyLocks, this.runs, this.runStarts, this.entries, this.pages, this.runLists, this.versions];
  }

  hold(workspace: string, name: string): void {
    const id = `${workspace}/${name}`;
    if (!this.keyLocks.answers.has(id)) this.keyLocks.ask(id, id);
  }

  run(workspace: string, id: string): string | undefined {
    const row = this.runs.answers.get(id);
    if (row) return row.workspace === workspace ? row.state : undefined;
    return this.runs.answers.has(id) || this.newIds.has(id) || !isId(id) ? undefined : this.runs.ask(id, id);
  }

  runStart(_workspace: string, id: string): RunStart | undefined {
    const text = this.runs.answers.get(id)?.runStart;
    const runStart =
      this.runStarts.answers.get(id) ?? (text ? (JSON.parse(text) as RunStart) : this.runStartCache.get(id));
    if (!runStart) return this.runStarts.ask(id, id);
    this.runStarts.answers.set(id, runStart);
    return runStart;
  }

  runsOf(workspace: string, subject: string, startedBy: Instant, limit: number): readonly string[] {
    const id = entryId(workspace, subject, `${startedBy}/${limit}`);
    return this.runLists.answers.get(id) ?? this.runLists.ask(id, { workspace, subject, startedBy, limit }) ?? [];
  }

  rowOf(id: string): RunRow | undefined {
    return this.runs.answers.get(id);
  }

  version(workspace: string, workflow: string, version: number): Workflow | undefined {
    const published = this.workspaces.get(workspace)?.workflows.get(workflow);
    if (published?.version === version) return published.workflow;
    const id = entryId(workspace, workflow, String(version));
    return this.versions.answers.get(id) ?? this.versions.ask(id, [workspace, workflow, version]);
  }

  entry(workspace: string, collection: string, key: string): string | undefined {
    const id = entryId(workspace, collection, key);
    if (!this.entries.answers.has(id) && !this.isNew(collection))
      return this.entries.ask(id, { workspace, collection, key });
    const value = this.entries.answers.get(id);
    if (value === undefined && collection === EVENTS) throw new Error('The data of the event is no longer stored.');
    return value;
  }

  page(workspace: string, collection: string, after: string, limit: number): readonly Entry[] {
    if (this.isNew(collection)) return [];
    const id = entryId(workspace, collection, after);
    const page = this.pages.answers.get(id);
    if (page && (limit <= page.limit || page.entries.length < page.limit)) return page.entries;
    // Each further asker may take one more from the front.
    const wanted = Math.max(limit + PAGE_SLACK, 2 * (page?.limit ?? 0), (this.pages.pending(id)?.limit ?? 0) + 1);
    this.pages.ask(id, { workspace, collection, key: after, limit: wanted });
    return page?.entries ?? [];
  }

  /** Answers every open question. True if all is as it was guessed to be, so that what was decided on the guesses stands. */
  async fetch(): Promise<boolean> {
    const { workspaces } = this;
    for (const kind of this.kinds) kind.surprised = false;
    if (!this.fetched || this.keyLocks.waiting || this.runs.waiting) await this.lock();
    await this.read();
    await this.versions.answer((ids) => Promise.all(ids.map((id) => this.catalog.version(this.tx, ...id))));
    return workspaces === this.workspaces && !this.kinds.some((kind) => kind.surprised);
  }

  /** Gives up its locks, for another snapshot to begin in the same transaction. */
  async abandon(): Promise<void> {
    await this.tx.query('rollback to savepoint unlocked');
  }

  /** The statements share a round trip and run in this order, so the catalog is read under the locks. */
  private async lock(): Promise<void> {
    const { tx } = this;
    for (const kind of [this.keyLocks, this.runs, this.pages, this.runLists]) kind.askAgain();
    // No lock but its own guards a subject, and an event never changes.
    this.entries.askAgain(({ workspace, collection, key }) =>
      collection === SUBJECTS ? !!this.keyLocks.pending(`${workspace}/${collection}/${key}`) : collection !== EVENTS,
    );
    [, , , this.workspaces] = await Promise.all([
      tx.query(this.fetched ? 'rollback to savepoint unlocked' : 'savepoint unlocked'),
      this.keyLocks.answer((names) => lockKeys(tx, names).then(() => names.map(() => true))),
      this.runs.answer(async (ids) => {
        const rows = await lockRuns(tx, ids, this.mostBytes);
        if (!rows) throw new TooMuchWork(this.inputs / 2);
        return ids.map((id) => rows.get(id));
      }),
      this.catalog.current(tx),
    ]);
    this.fetched = true;
  }

  /** Asks in advance for a subject that will probably be read, which saves deciding twice. */
  foresee(workspace: string, name: string, subject: string | null | undefined, afterStep?: string): void {
    const workflow = this.workspaces.get(workspace)?.workflows.get(name)?.workflow;
    if (subject && workflow?.readsSubject && workflow.steps.at(-1)?.id !== afterStep)
      this.entry(workspace, SUBJECTS, subject);
  }

  /** The same for the loop items that a step lies in. */
  foreseeItems({ id, workspace, workflow: name }: RunRow, step: string | undefined): void {
    const workflow = step?.includes('.') && this.workspaces.get(workspace)?.workflows.get(name)?.workflow;
    if (step && workflow) for (const key of frameKeysOf(workflow, step)) this.entry(workspace, framesOf(id), key);
  }

  /** The same for the data of a run's event, if that is stored apart. */
  foreseeEvent({ id, workspace, runStart }: RunRow): void {
    const shared = runStart?.includes('"shared":') ? this.runStart(workspace, id)?.event.shared : undefined;
    if (shared !== undefined) this.entry(workspace, EVENTS, shared);
  }

  private read(): Promise<unknown> {
    const { tx } = this;
    return Promise.all([
      this.runStarts.answer(async (ids) => {
        const rows = this.bounded(await readRunStarts(tx, ids, this.mostBytes));
        const runStarts = new Map(rows.map(({ id, value }) => [id, this.runStartCache.add(id, value)]));
        return ids.map((id) => runStarts.get(id));
      }),
      this.entries.answer(async (keys) => {
        const values: string[] = [];
        for (const { n, value } of this.bounded(await readEntries(tx, keys, this.mostBytes))) values[n - 1] = value;
        // What was decided on a guess at an event's data never stands.
        if (keys.some(({ collection }) => collection === EVENTS)) this.entries.surprised = true;
        return values;
      }),
      this.runLists.answer((lists) => readRunLists(tx, lists)),
      this.pages.answer(async (keys) => {
        const pages = keys.map(({ limit }) => ({ limit, entries: [] as Entry[] }));
        for (const { n, key, value } of this.bounded(await readPages(tx, keys, this.mostBytes)))
          pages[n - 1]?.entries.push([key, value]);
        return pages;
      }),
    ]);
  }

  private bounded<Row extends { value: string | null }>(rows: Row[]): Row[] {
    if (rows[0]?.value === null) throw new TooMuchWork(this.inputs / 2);
    return rows;
  }

  private isNew(collection: string): boolean {
    return this.newIds.has(collection.slice(collection.indexOf('/') + 1));
  }
}
