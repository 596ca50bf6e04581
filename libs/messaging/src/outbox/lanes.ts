import { setMaxListeners } from 'node:events';
import type { Queryable } from '@morrow/database';
import pLimit from 'p-limit';
import type { BatchConsumer } from '../consuming/batch.consumer.js';
import type { BusLogger } from '../logger.js';
import { ownerOf, type Chunk, type EncodedChunk } from '../messages/chunk.js';
import { Quota } from '../sharing/quota.js';
import { Lane, type LaneContext, type Outcome, type Sink } from './lane.js';
import { backlogs, deleteRows, type Backlog, type Holding } from './outbox.store.js';
import { Overtaking } from './overtaking.js';
import type { RowIds } from './row-ids.js';

const MEMORY_BYTES = 8 * 1024 * 1024;
const READING_AT_ONCE = 8;

/** The rows of one topic, in a lane for each workspace, so that none waits behind another's backlog. */
export class Lanes implements LaneContext {
  readonly memory = new Quota(MEMORY_BYTES);
  readonly reading = pLimit(READING_AT_ONCE);
  readonly signal: AbortSignal;
  sink?: Sink;
  private readonly busy = new Map<string, Lane>();
  private readonly stopping = new AbortController();
  private consumer?: BatchConsumer;
  private overtaking?: Overtaking;

  constructor(
    readonly holding: Holding,
    readonly database: Queryable,
    readonly logger: BusLogger,
  ) {
    this.signal = this.stopping.signal;
    setMaxListeners(0, this.signal);
  }

  /** The messages of all workspaces. */
  get count(): number {
    return [...this.busy.values()].reduce((sum, { backlog }) => sum + backlog.count, 0);
  }

  /** Since when, by the monotonic clock, work has waited with none of it done. */
  get waitingSince(): number | undefined {
    if (!this.sink || this.signal.aborted || this.isIdle()) return undefined;
    const since = Math.min(...[...this.busy.values()].map(({ advancedAt }) => advancedAt));
    return Math.max(since, this.consumer?.advancedAt ?? 0);
  }

  isIdle(workspace?: string): boolean {
    return workspace === undefined ? this.busy.size === 0 : !this.busy.has(workspace);
  }

  backlogOf(workspace: string): Backlog {
    return this.busy.get(workspace)?.backlog ?? { count: 0, bytes: 0 };
  }

  start(sink: Sink): void {
    this.sink = sink;
    for (const lane of this.busy.values()) lane.start();
  }

  /** Each row is deleted in the transaction that handles the last of its messages. `prepare` goes before that. */
  feed(
    consumer: BatchConsumer,
    prepare?: (workspace: string, chunks: readonly Chunk[]) => Promise<readonly Chunk[]>,
  ): void {
    this.consumer = consumer;
    const { standingOf } = consumer.subscription;
    this.overtaking =
      standingOf && new Overtaking(standingOf, (workspace, early) => consumer.consume(workspace, early, this.signal));
    this.start({
      maxBatch: consumer.maxBatch,
      shared: false,
      deliver: async (workspace, chunks, ids, signal) => {
        const wanted = prepare ? await prepare(workspace, chunks) : chunks;
        await consumer.consume(workspace, wanted, signal, (tx) => deleteRows(tx, this.holding, workspace, ids));
      },
      pauseMs: () => consumer.pauseMs(),
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.overtaking?.settled(), ...[...this.busy.values()].map((lane) => lane.stopped())]);
  }

  /** For a process that now has these rows to itself: whatever is there goes before anything new. */
  async adopt(ids: RowIds): Promise<void> {
    for (const { workspace, id, ...backlog } of await backlogs(this.database, this.holding)) {
      ids.follow(id);
      this.laneOf(workspace).recover(id, backlog);
    }
  }

  /** Gives a row its place as it is being written. The answer is to be told how the write ended. */
  reserve(id: string, chunk: EncodedChunk): (outcome: Outcome) => void {
    const workspace = ownerOf(chunk);
    const lane = this.laneOf(workspace);
    const overtake = this.overtaking?.note(workspace, chunk, lane);
    const slot = lane.reserve(id, chunk);
    return (outcome) => {
      overtake?.(outcome === 'committed');
      lane.settle(slot, outcome);
    };
  }

  recover(workspace: string, upTo: string): void {
    this.laneOf(workspace).recover(upTo);
  }

  /** Resolves once all that the workspace has here now has been delivered, or without one, all that any has. */
  async passed(workspace?: string): Promise<void> {
    if (workspace !== undefined) return this.busy.get(workspace)?.passed();
    await Promise.all([...this.busy.values()].map((lane) => lane.passed()));
  }

  onIdle(workspace: string): void {
    this.busy.delete(workspace);
    this.overtaking?.forget(workspace);
  }

  private laneOf(workspace: string): Lane {
    let lane = this.busy.get(workspace);
    if (!lane) this.busy.set(workspace, (lane = new Lane(workspace, this)));
    return lane;
  }
}
