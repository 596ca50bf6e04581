import { groupBy, type Topic } from '@morrow/contracts';
import { Bus, type BusOptions, type BusReadings, type ShardListener } from '../bus.js';
import { Rejected, Unreplayable } from '../errors.js';
import type { Channel } from '../messages/batch.js';
import { ownerOf, pack, TOPICS, type EncodedChunk } from '../messages/chunk.js';
import { ALL_SHARDS } from '../messages/shards.js';
import type { Backlog } from '../outbox/outbox.store.js';
import { SendQueue } from '../sharing/send-queue.js';

/**
 * The bus of a single process. The outbox row is a message's only durable copy, and its consumer deletes it in the
 * transaction that handles it.
 */
export class LocalBus extends Bus {
  readonly hasKafka = false;
  private readonly consumed: Topic[] = [];
  private readonly queues: Record<Topic, SendQueue>;

  protected constructor(options: BusOptions) {
    super(options);
    const queues = TOPICS.map((topic) => [
      topic,
      new SendQueue((chunks) =>
        this.outbox.write(
          'outbox',
          joined(chunks).map((chunk) => ({ topic, chunk })),
        ),
      ),
    ]);
    this.queues = Object.fromEntries(queues) as Record<Topic, SendQueue>;
  }

  static open(options: BusOptions): Promise<LocalBus> {
    return new LocalBus(options).start();
  }

  stopConsuming(): Promise<void> {
    return this.outbox.stop();
  }

  onShards(_topic: Topic, listener: ShardListener): void {
    listener(ALL_SHARDS);
  }

  /** Without Kafka there are no topics to read. */
  async addEventTopic(): Promise<void> {}
  readSources(): void {}
  async placeSource(): Promise<void> {}
  eventTopicFaults(): Promise<Map<string, string>> {
    return Promise.resolve(new Map<string, string>());
  }

  prepare(): Promise<string[]> {
    return Promise.resolve([]);
  }

  produce(): Promise<never> {
    return Promise.reject(new Rejected('Kafka is not set up: KAFKA_BROKERS is empty.'));
  }

  isOwnTopic(): boolean {
    return false;
  }

  backlogOf(topic: Topic, workspace: string): Backlog {
    return this.outbox.lanes[topic].backlogOf(workspace);
  }

  protected async start(): Promise<this> {
    await this.outbox.adopt();
    this.outbox.startSweeping();
    return this;
  }

  protected store(topic: Topic, chunks: EncodedChunk[], deadlineMs: number): Promise<void> {
    return this.queues[topic].offer(chunks, deadlineMs);
  }

  protected async drain(topic: Topic, _signal: AbortSignal, workspace?: string): Promise<void> {
    await this.queues[topic].answered();
    await this.outbox.lanes[topic].passed(workspace);
  }

  protected startConsuming(channel: Channel): void {
    const subscription = this.subscriptions.get(channel);
    if (channel === 'events' || !subscription) return;
    this.consumed.push(channel);
    this.outbox.lanes[channel].feed(this.consumerOf(channel, subscription));
  }

  protected replayEvent(): Promise<never> {
    return Promise.reject(new Unreplayable('This record came from Kafka, and KAFKA_BROKERS is empty.'));
  }

  protected transportOutages(): Promise<string[]> {
    return Promise.resolve([]);
  }

  protected unready(): string[] {
    return [];
  }

  protected waits(): [string, number | undefined][] {
    return this.consumed.map((topic) => [`The consumer of ${topic}`, this.outbox.lanes[topic].waitingSince]);
  }

  protected topicReadings(): Promise<Omit<BusReadings, 'outboxAgeMs'>> {
    const lags = this.consumed.map((topic) => [topic, this.outbox.lanes[topic].count] as const);
    // The outbox keeps a message until it has been read.
    const none = Object.fromEntries(lags.map(([topic]) => [topic, 0]));
    return Promise.resolve({ lag: Object.fromEntries(lags), lost: none, nearExpiry: none });
  }

  protected async disconnect(): Promise<void> {
    await Promise.all(Object.values(this.queues).map((queue) => queue.answered()));
  }
}

/** Calls that share a commit also share rows. */
function joined(chunks: EncodedChunk[]): EncodedChunk[] {
  if (chunks.length === 1) return chunks;
  return [...groupBy(chunks, ownerOf).values()].flatMap((own) =>
    pack(
      own.flatMap(({ messages }) => messages),
      own.flatMap(({ texts }) => texts),
    ),
  );
}
