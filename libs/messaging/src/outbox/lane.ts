import type { Queryable } from '@morrow/database';
import type { LimitFunction } from 'p-limit';
import { BATCH_BYTES } from '../consuming/batch.consumer.js';
import { reasonOf } from '../errors.js';
import type { BusLogger } from '../logger.js';
import { bytesOf, countOf, unpack, VERSION_OF, type Chunk, type EncodedChunk } from '../messages/chunk.js';
import type { Quota } from '../sharing/quota.js';
import { backoffMs, isNoteworthy, rest } from '../waiting.js';
import { readRows, type Backlog, type Holding } from './outbox.store.js';
import { instantOf } from './row-ids.js';

/** Where a topic's rows go: to its consumer in this process, or to Kafka. */
export interface Sink {
  readonly maxBatch: number;
  /** Whether other processes send from the same table, so that a row of a newer version can be left to them. */
  readonly shared: boolean;
  /** Also sees to it that the rows are deleted. */
  deliver(
    workspace: string,
    chunks: readonly (Chunk | EncodedChunk)[],
    ids: readonly string[],
    signal: AbortSignal,
  ): Promise<void>;
  /** Completes any deletions that were put off. */
  settle?(): Promise<void>;
  pauseMs?(): number;
}

/** What the lanes of one topic share. */
export interface LaneContext {
  readonly holding: Holding;
  readonly database: Queryable;
  readonly logger: BusLogger;
  /** Bytes of JSON; beyond it, rows are left to be read back from the table. */
  readonly memory: Quota;
  /** Bounds how many lanes hold rows that they have read back. */
  readonly reading: LimitFunction;
  readonly signal: AbortSignal;
  readonly sink?: Sink;
  onIdle(workspace: string): void;
}

export type Outcome = 'committed' | 'in-doubt' | 'rolled-back';

/**
 * A place in the lane. `open`: its transaction is committing. `held`: committed, and its messages are in memory.
 * `stored`: stands for every row of the table up to its id. `void`: rolled back.
 */
export interface Slot {
  id: string;
  state: 'open' | 'held' | 'stored' | 'void';
  chunk?: Chunk | EncodedChunk;
}

/**
 * One workspace's rows of one topic, passed to a sink in the order of their ids. A row takes its place before its COMMIT is sent,
 * while its transaction still holds its locks, so the order in which commits are answered does not matter.
 */
export class Lane {
  readonly backlog: Backlog = { count: 0, bytes: 0 };
  /** Since when, by the monotonic clock, its work has waited with none of it done. */
  advancedAt = 0;
  private slots: Slot[] = [];
  private newestId = '';
  private passedId = '';
  private waiters: { id: string; resolve: () => void }[] = [];
  private running?: Promise<void>;

  constructor(
    private readonly workspace: string,
    private readonly context: LaneContext,
  ) {}

  get idle(): boolean {
    return this.slots.length === 0;
  }

  /** To be called once there is a sink. */
  start(): void {
    this.advancedAt = performance.now();
    this.wake();
  }

  async stopped(): Promise<void> {
    await this.running;
  }

  reserve(id: string, chunk: EncodedChunk): Slot {
    const { messages, bytes } = chunk;
    this.count(messages.length, bytes);
    return this.append({ id, state: 'open', chunk: this.context.sink?.shared ? chunk : { messages, bytes } });
  }

  /** A commit in doubt is settled by the table. */
  settle(slot: Slot, outcome: Outcome): void {
    const bytes = slot.chunk?.bytes ?? 0;
    if (outcome !== 'committed') this.count(-(slot.chunk?.messages.length ?? 0), -bytes);
    if (outcome === 'committed' && this.context.memory.allows(this.workspace, bytes)) {
      slot.state = 'held';
      this.context.memory.add(this.workspace, bytes);
    } else {
      slot.state = outcome === 'rolled-back' ? 'void' : 'stored';
      slot.chunk = undefined;
      this.merge(slot);
    }
    this.wake();
  }

  /** Has the table's rows up to an id delivered, after what is in the lane already. */
  recover(upTo: string, backlog?: Backlog): void {
    if (backlog) this.count(backlog.count, backlog.bytes);
    this.merge(this.append({ id: upTo, state: 'stored' }));
    this.wake();
  }

  /** Resolves once all that is in the lane now has been delivered. */
  passed(): Promise<void> {
    if (this.idle) return Promise.resolve();
    return new Promise((resolve) => this.waiters.push({ id: this.newestId, resolve }));
  }

  private append(slot: Slot): Slot {
    if (this.idle) this.advancedAt = performance.now();
    if (slot.id > this.newestId) this.newestId = slot.id;
    this.slots.push(slot);
    return slot;
  }

  /** Neighbours that hold nothing become one, so a backlog of any size takes little memory. The head may be in use. */
  private merge(slot: Slot): void {
    const isBare = (other?: Slot): other is Slot => other?.state === 'stored' || other?.state === 'void';
    const at = this.slots.lastIndexOf(slot);
    for (const first of [at, at - 1]) {
      const [earlier, later] = [this.slots[first], this.slots[first + 1]];
      if (first < 1 || !isBare(earlier) || !isBare(later)) continue;
      if (later.id > earlier.id) earlier.id = later.id;
      if (later.state === 'stored') earlier.state = 'stored';
      this.slots.splice(first + 1, 1);
    }
  }

  private count(count: number, bytes: number): void {
    this.backlog.count = Math.max(0, this.backlog.count + count);
    this.backlog.bytes = Math.max(0, this.backlog.bytes + bytes);
  }

  private wake(): void {
    if (this.context.sink) this.running ??= this.run(this.context.sink);
  }

  private async run(sink: Sink): Promise<void> {
    const { signal, reading, logger, holding } = this.context;
    // Lets the other rows of the same commit settle first.
    await Promise.resolve();
    let failures = 0;
    while (!signal.aborted) {
      const [head] = this.slots;
      if (!head || head.state === 'open') break;
      try {
        const pauseMs = this.backlog.count < sink.maxBatch ? (sink.pauseMs?.() ?? 0) : 0;
        if (pauseMs > 0) await rest(pauseMs, signal);
        await (head.state === 'stored' ? reading(() => this.deliverStored(head, sink)) : this.deliverHeld(sink));
        failures = 0;
      } catch (error) {
        if (isNoteworthy(failures) && !signal.aborted) {
          logger.error({ topic: holding.topic, reason: reasonOf(error) }, `Messages are waiting in the ${holding.box}`);
        }
        await rest(backoffMs(failures++), signal);
      }
    }
    this.running = undefined;
  }

  private async deliverHeld(sink: Sink): Promise<void> {
    const chunks: Chunk[] = [];
    const ids: string[] = [];
    let [taken, count, bytes] = [0, 0, 0];
    for (const { id, state, chunk } of this.slots) {
      if (state === 'open' || state === 'stored') break;
      if (chunk) {
        count += chunk.messages.length;
        bytes += chunk.bytes;
        if (chunks.length > 0 && (count > sink.maxBatch || bytes > BATCH_BYTES)) break;
        chunks.push(chunk);
        ids.push(id);
      } else if (taken > 0) {
        // A bare slot behind the head can still be merged with others, so it waits until it is the head.
        break;
      }
      taken += 1;
    }
    if (chunks.length > 0) await this.deliver(sink, chunks, ids);
    this.context.memory.add(this.workspace, -bytesOf(chunks));
    this.pass(this.slots.splice(0, taken).at(-1)?.id);
  }

  private async deliverStored(head: Slot, sink: Sink): Promise<void> {
    const { database, holding, signal } = this.context;
    signal.throwIfAborted();
    await sink.settle?.();
    const bound = { count: sink.maxBatch, bytes: BATCH_BYTES };
    const rows = await readRows(database, holding, { workspace: this.workspace, id: head.id }, !sink.shared, bound);
    const unknown = rows.find(({ version }) => version !== VERSION_OF[holding.topic]);
    const known = unknown ? rows.slice(0, rows.indexOf(unknown)) : rows;
    if (known.length > 0) {
      const ids = known.map(({ id }) => id);
      await this.deliver(
        sink,
        known.map(({ id, payload }) => ({ ...unpack(payload), writtenAt: instantOf(id) })),
        ids,
      );
      this.pass(ids.at(-1));
    } else if (unknown) {
      throw new Error(`The next message has version ${unknown.version}, which only a newer Morrow can read.`);
    } else {
      this.pass(this.slots.shift()?.id);
    }
  }

  private async deliver(sink: Sink, chunks: Chunk[], ids: string[]): Promise<void> {
    await sink.deliver(this.workspace, chunks, ids, this.context.signal);
    this.count(-countOf(chunks), -bytesOf(chunks));
  }

  private pass(id = ''): void {
    this.advancedAt = performance.now();
    if (id > this.passedId) this.passedId = id;
    if (this.idle) {
      this.count(-Infinity, -Infinity);
      this.context.onIdle(this.workspace);
    }
    while (this.waiters[0] && (this.idle || this.waiters[0].id <= this.passedId)) this.waiters.shift()?.resolve();
  }
}
