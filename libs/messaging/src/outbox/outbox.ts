import type { Topic } from '@morrow/contracts';
import type { Database, Queryable, Tx } from '@morrow/database';
import type { BusLogger } from '../logger.js';
import { packFor, TOPICS } from '../messages/chunk.js';
import { rest } from '../waiting.js';
import type { Outcome } from './lane.js';
import { Lanes } from './lanes.js';
import { emptyInbox, insertRows, oldestRows, type Box, type NewRow } from './outbox.store.js';
import { idAt, instantOf, RowIds } from './row-ids.js';

/** Well inside Kafka's session timeout, so that a dead process's rows go out before its partitions move on. */
const ABANDONED_MS = 2000;
const SWEEP_MS = 1000;

type UnwrittenRow = Omit<NewRow, 'id'>;
type Settle = (outcome: Outcome) => void;

/** Messages are written in their sender's transaction, and move on only once it has committed. */
export class Outbox {
  readonly lanes: Readonly<Record<Topic, Lanes>>;
  /** With Kafka, the lanes of the inbox, for the topics of which this process has partitions. */
  readonly inboxes = new Map<Topic, Lanes>();
  readonly ids = new RowIds();
  private readonly unwritten = new WeakMap<Tx, Map<Topic, unknown[]>>();
  private readonly stopping = new AbortController();
  private sweeping?: Promise<void>;

  constructor(
    private readonly database: Database,
    logger: BusLogger,
  ) {
    const lanes = TOPICS.map((topic) => [topic, new Lanes({ box: 'outbox', topic }, database, logger)]);
    this.lanes = Object.fromEntries(lanes) as Record<Topic, Lanes>;
  }

  /** For a process that has the table to itself: whatever is there goes before anything new. */
  async adopt(): Promise<void> {
    await emptyInbox(this.database);
    for (const lanes of Object.values(this.lanes)) await lanes.adopt(this.ids);
  }

  startSweeping(): void {
    this.sweeping = this.sweep(this.stopping.signal);
  }

  add(tx: Tx, topic: Topic, messages: readonly unknown[]): void {
    if (messages.length === 0) return;
    const topics = this.unwritten.get(tx) ?? this.enlist(tx);
    const list = topics.get(topic) ?? [];
    for (const message of messages) list.push(message);
    topics.set(topic, list);
  }

  /** Writes in a statement that commits by itself. */
  async write(box: Box, rows: readonly UnwrittenRow[]): Promise<void> {
    const { written, settle } = this.insert(this.database, box, rows);
    try {
      await written;
    } catch (error) {
      settle('in-doubt');
      throw error;
    }
    settle('committed');
  }

  /** Resolves once everything that this process has committed so far has left the outbox. */
  async passed(): Promise<void> {
    await Promise.all(Object.values(this.lanes).map((lane) => lane.passed()));
  }

  async ageMs(): Promise<number> {
    const rows = await oldestRows(this.database, 'outbox');
    return Math.max(0, ...rows.map(({ id }) => this.database.now() - instantOf(id)));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.sweeping, ...Object.values(this.lanes).map((lane) => lane.stop())]);
  }

  private enlist(tx: Tx): Map<Topic, unknown[]> {
    const topics = new Map<Topic, unknown[]>();
    this.unwritten.set(tx, topics);
    tx.beforeCommit(() => {
      this.unwritten.delete(tx);
      const rows = [...topics].flatMap(([topic, messages]) =>
        packFor(topic, messages).map((chunk) => ({ topic, chunk })),
      );
      const { written, settle } = this.insert(tx, 'outbox', rows);
      tx.afterCommit(() => settle('committed'));
      tx.afterFailure((inDoubt) => settle(inDoubt ? 'in-doubt' : 'rolled-back'));
      return written;
    });
    return topics;
  }

  private insert(
    db: Queryable,
    box: Box,
    unwritten: readonly UnwrittenRow[],
  ): { written: Promise<void>; settle: Settle } {
    const now = this.database.now();
    const rows = unwritten.map((row) => ({ ...row, id: this.ids.next(now) }));
    const written = insertRows(db, box, rows);
    const places = rows.map(({ topic, id, chunk }) => this.lanesOf(box, topic)?.reserve(id, chunk));
    return { written, settle: (outcome) => places.forEach((settle) => settle?.(outcome)) };
  }

  private lanesOf(box: Box, topic: Topic): Lanes | undefined {
    return box === 'outbox' ? this.lanes[topic] : this.inboxes.get(topic);
  }

  /** Finds the rows that no lane knows of: those of a dead process, and of a commit that outlived its connection. */
  private async sweep(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const upTo = idAt(this.database.now() - ABANDONED_MS);
      for (const box of this.inboxes.size > 0 ? (['outbox', 'inbox'] as const) : (['outbox'] as const)) {
        const oldest = await oldestRows(this.database, box).catch(() => []);
        for (const { topic, workspace, id } of oldest)
          if (id < upTo) this.lanesOf(box, topic)?.recover(workspace, upTo);
      }
      await rest(SWEEP_MS, signal);
    }
  }
}
