import type { Topic } from '@morrow/contracts';
import type { Database, Queryable, Tx } from '@morrow/database';
import type { BusLogger } from '../bus.js';
import { packFor, TOPICS, type EncodedParcel } from '../parcel.js';
import { rest } from '../waiting.js';
import { Lane, type Slot } from './lane.js';
import { backlogs, insertRows, oldestRows } from './outbox.store.js';
import { idAt, instantOf, RowIds } from './row-ids.js';

/** Well inside Kafka's session timeout, so that a dead process's rows go out before its partitions move on. */
const ABANDONED_MS = 2000;
const SWEEP_MS = 1000;

type Parcels = readonly (readonly [Topic, readonly EncodedParcel[]])[];
type Settle = (outcome: Parameters<Lane['settle']>[1]) => void;

/** Messages are written in their sender's transaction, and move on only once it has committed. */
export class Outbox {
  readonly lanes: Readonly<Record<Topic, Lane>>;
  private readonly ids = new RowIds();
  private readonly unwritten = new WeakMap<Tx, Map<Topic, unknown[]>>();
  private readonly stopping = new AbortController();
  private sweeping?: Promise<void>;

  constructor(
    private readonly database: Database,
    logger: BusLogger,
  ) {
    const lanes = TOPICS.map((topic) => [topic, new Lane(topic, database, logger)]);
    this.lanes = Object.fromEntries(lanes) as Record<Topic, Lane>;
  }

  /** For a process that has the table to itself: whatever is there goes before anything new. */
  async adopt(): Promise<void> {
    for (const { topic, newest, ...backlog } of await backlogs(this.database)) {
      this.ids.follow(newest);
      this.lanes[topic].recover(newest, backlog);
    }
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
  async write(topic: Topic, parcels: readonly EncodedParcel[]): Promise<void> {
    const { written, settle } = this.insert(this.database, [[topic, parcels]]);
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
    const rows = await oldestRows(this.database);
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
      const parcels = [...topics].map(([topic, messages]) => [topic, packFor(topic, messages)] as const);
      const { written, settle } = this.insert(tx, parcels);
      tx.afterCommit(() => settle('committed'));
      tx.afterFailure((inDoubt) => settle(inDoubt ? 'in-doubt' : 'rolled-back'));
      return written;
    });
    return topics;
  }

  private insert(db: Queryable, parcels: Parcels): { written: Promise<unknown>; settle: Settle } {
    const now = this.database.now();
    const rows = parcels.flatMap(([topic, list]) => list.map((parcel) => ({ topic, parcel, id: this.ids.next(now) })));
    const written = insertRows(db, rows);
    const slots = rows.map(({ topic, id, parcel }): [Lane, Slot] => {
      const lane = this.lanes[topic];
      return [lane, lane.reserve(id, parcel)];
    });
    return { written, settle: (outcome) => slots.forEach(([lane, slot]) => lane.settle(slot, outcome)) };
  }

  /** Finds the rows that no lane knows of: those of a dead process, and of a commit that outlived its connection. */
  private async sweep(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const upTo = idAt(this.database.now() - ABANDONED_MS);
      const oldest = await oldestRows(this.database).catch(() => []);
      for (const { topic, id } of oldest) if (id < upTo) this.lanes[topic].recover(upTo);
      await rest(SWEEP_MS, signal);
    }
  }
}
