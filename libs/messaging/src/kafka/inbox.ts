import { groupBy, type Topic } from '@morrow/contracts';
import type { BusOptions } from '../bus.js';
import { BATCH_BYTES, type BatchConsumer } from '../consuming/batch.consumer.js';
import { ownerOf, pack, workspaceOf, type Chunk } from '../messages/chunk.js';
import { Lanes } from '../outbox/lanes.js';
import type { Outbox } from '../outbox/outbox.js';
import type { Holding } from '../outbox/outbox.store.js';
import { persist, withAny, within } from '../waiting.js';
import type { Fetched } from './interleave.js';
import type { Taker } from './reader.js';

/** The longest that one workspace's records keep the next fetch, and so all other workspaces, waiting. */
const PATIENCE_MS = 100;
/** Smaller records of one partition share a row. */
const ROW_MESSAGES = 50;

/** A record may hold the messages of several workspaces. */
function byWorkspace(records: readonly Fetched[]): Map<string, Fetched[]> {
  const apart = records.flatMap((record) =>
    [...groupBy(record.messages, workspaceOf).values()].map((messages) => ({
      ...record,
      messages,
      bytes: (record.bytes * messages.length) / record.messages.length,
    })),
  );
  return groupBy(apart, ownerOf);
}

function rowsOf(records: readonly Fetched[]): { partition: number; messages: unknown[] }[] {
  const open = new Map<number, unknown[]>();
  return records.flatMap(({ partition, messages }) => {
    const row = open.get(partition);
    if (row && row.length < ROW_MESSAGES) {
      row.push(...messages);
      return [];
    }
    const next = [...messages];
    open.set(partition, next);
    return { partition, messages: next };
  });
}

/**
 * Workspaces share the partitions of an inner topic, so one's backlog there would stand in front of all the others.
 * Records that are not handled promptly therefore move to the workspace's lane in Postgres, and later ones follow them.
 */
export class Inbox implements Taker {
  private owning: Promise<Lanes | undefined> = Promise.resolve(undefined);
  private stopLanes?: () => Promise<void>;
  /** By workspace, the work on records that were moved while the handler had them, and those that it then finished. */
  private readonly overdue = new Map<string, { work: Promise<unknown>; handled: Set<unknown> }>();

  constructor(
    private readonly topic: Topic,
    private readonly consumer: BatchConsumer,
    private readonly outbox: Outbox,
    private readonly options: BusOptions,
  ) {}

  /** Takes over the rows of these partitions, and lets go of all others. */
  own(partitions?: Holding['partitions']): Promise<unknown> {
    const { topic, outbox } = this;
    outbox.inboxes.delete(topic);
    const before = Promise.allSettled([
      this.owning,
      this.stopLanes?.(),
      ...[...this.overdue.values()].map(({ work }) => work),
    ]);
    this.overdue.clear();
    const lanes =
      partitions && new Lanes({ box: 'inbox', topic, partitions }, this.options.database, this.options.logger);
    this.stopLanes = lanes && ((): Promise<void> => lanes.stop());
    return (this.owning = before.then(() => lanes && this.open(lanes)));
  }

  async take(records: readonly Fetched[], signal: AbortSignal): Promise<void> {
    const lanes = await this.lanesWithin(signal);
    const unreadable = records.filter((record) => record.unreadable);
    if (unreadable.length > 0) await this.consumer.consume('', unreadable, signal);
    const unhandled = byWorkspace(records);
    const patience = { isOver: false };
    const works = [...unhandled].flatMap(([workspace, own]) =>
      lanes.isIdle(workspace) ? [this.handle(workspace, own, lanes.signal, patience)] : [],
    );
    await within(PATIENCE_MS, Promise.allSettled(works), undefined);
    patience.isOver = true;
    const { topic } = this;
    const rows = [...unhandled.values()]
      .flatMap(rowsOf)
      .flatMap(({ partition, messages }) => pack(messages).map((chunk) => ({ topic, partition, chunk })));
    const write = (): Promise<void> => this.outbox.write('inbox', rows);
    if (rows.length > 0) await this.persist(write, lanes.signal, signal);
  }

  /** Gives up between two tries, so that nothing is still being written afterwards. */
  private persist(work: () => Promise<unknown>, signal: AbortSignal, other?: AbortSignal): Promise<unknown> {
    const report = (reason: string): void =>
      this.options.logger.warn({ topic: this.topic, reason }, 'The inbox cannot be reached');
    return persist(() => (other?.aborted ? Promise.resolve() : work()), signal, report).then(() =>
      other?.throwIfAborted(),
    );
  }

  private async lanesWithin(signal: AbortSignal): Promise<Lanes> {
    const lanes = await withAny([signal], () => this.owning);
    if (!lanes || lanes.signal.aborted) throw new Error('The partitions have gone to another process.');
    return lanes;
  }

  private async open(lanes: Lanes): Promise<Lanes> {
    await this.persist(() => lanes.adopt(this.outbox.ids), lanes.signal).catch(() => undefined);
    if (lanes.signal.aborted) return lanes;
    lanes.feed(this.consumer, (workspace, chunks) => this.withoutHandled(workspace, chunks));
    this.outbox.inboxes.set(this.topic, lanes);
    return lanes;
  }

  /** Takes records off the front of the list as they are handled, a batch at a time. */
  private async handle(
    workspace: string,
    records: Fetched[],
    signal: AbortSignal,
    patience: { isOver: boolean },
  ): Promise<void> {
    while (records.length > 0 && !patience.isOver) {
      let [count, bytes] = [0, 0];
      const beyond = records.findIndex(
        (record) => (count += record.messages.length) > this.consumer.maxBatch || (bytes += record.bytes) > BATCH_BYTES,
      );
      const batch = records.slice(0, beyond < 0 ? Infinity : Math.max(beyond, 1));
      const handled = new Set<unknown>();
      const work = this.consumer.consume(workspace, batch, signal).then(() => {
        records.splice(0, batch.length);
        if (!patience.isOver) this.overdue.delete(workspace);
        else for (const { messages } of batch) for (const message of messages) handled.add(message);
      });
      this.overdue.set(workspace, { work, handled });
      await work;
    }
  }

  private async withoutHandled(workspace: string, chunks: readonly Chunk[]): Promise<readonly Chunk[]> {
    const overdue = this.overdue.get(workspace);
    if (!overdue) return chunks;
    await overdue.work;
    const rest = chunks.map((chunk) => ({
      ...chunk,
      messages: chunk.messages.filter((message) => !overdue.handled.delete(message)),
    }));
    // Rows that were read back hold copies, which the handler takes for repeats.
    if (overdue.handled.size === 0 || chunks.some(({ writtenAt }) => writtenAt)) this.overdue.delete(workspace);
    return rest;
  }
}
