import { setMaxListeners } from 'node:events';
import type { DeadLetter, Messages, Topic } from '@morrow/contracts';
import type { Database, Tx } from '@morrow/database';
import { BatchConsumer, type Subscription } from './consuming/batch.consumer.js';
import { Overloaded, Unavailable, Unreplayable } from './errors.js';
import type { BusLogger } from './logger.js';
import type { Channel, ConsumeOptions, Handler, MessageOf, SourceReading, SourceTopic } from './messages/batch.js';
import { ownerOf, packFor, TOPICS, unpack, type EncodedChunk } from './messages/chunk.js';
import { shardOf, SHARDS } from './messages/shards.js';
import { Outbox } from './outbox/outbox.js';
import type { Backlog } from './outbox/outbox.store.js';
import { withAny } from './waiting.js';

export interface BusOptions {
  database: Database;
  logger: BusLogger;
  /** How long work may stand still before the bus counts as stalled. */
  stallMs?: number;
  /** How much one workspace may have waiting on a topic before `publish` refuses it more. */
  maxBacklog?: Backlog;
}

export interface BusHealth {
  /** Postgres and Kafka answer, and every consumer has joined its group. */
  ready: boolean;
  /** Work waits, Postgres and Kafka answer, and nothing advances. */
  stalled: boolean;
  problems: string[];
}

export interface BusReadings {
  /** What waits for each topic that this process consumes: messages, or with Kafka, records. */
  lag: Record<string, number>;
  /** By topic, the records that Kafka removed unread, and the unread ones that have had half of their time. */
  lost: Record<string, number>;
  nearExpiry: Record<string, number>;
  outboxAgeMs: number;
}

export interface OutsideRecord {
  topic: string;
  key?: string;
  value: string;
  headers?: Record<string, string>;
}
export type ShardListener = (shards: readonly number[]) => void;

const PUBLISH_DEADLINE_MS = 10_000;
const STALL_MS = 60_000;
const MAX_BACKLOG: Backlog = { count: 250_000, bytes: 1024 * 1024 * 1024 };

/** Carries messages between the services, at least once and in order for each key. */
export abstract class Bus {
  readonly SHARDS = SHARDS;
  readonly shardOf = shardOf;
  abstract readonly hasKafka: boolean;
  protected readonly database: Database;
  protected readonly logger: BusLogger;
  protected readonly outbox: Outbox;
  protected readonly subscriptions = new Map<Channel, Subscription>();
  private readonly stallMs: number;
  private readonly maxBacklog: Backlog;
  protected readonly closing = new AbortController();
  private closed?: Promise<void>;
  private outageSeenAt = 0;

  protected constructor({ database, logger, stallMs = STALL_MS, maxBacklog = MAX_BACKLOG }: BusOptions) {
    this.database = database;
    this.logger = logger;
    this.stallMs = stallMs;
    this.maxBacklog = maxBacklog;
    this.outbox = new Outbox(database, logger);
    setMaxListeners(0, this.closing.signal);
  }

  /** Sends if and when the transaction commits. The messages must not change afterwards. */
  send<T extends Topic>(tx: Tx, topic: T, messages: readonly Messages[T][]): void {
    this.outbox.add(tx, topic, messages);
  }

  /** Durable on return. Throws `Overloaded` or `Unavailable`. Never call it inside a transaction. */
  async publish<T extends Topic>(
    topic: T,
    messages: readonly Messages[T][],
    { deadlineMs = PUBLISH_DEADLINE_MS }: { deadlineMs?: number } = {},
  ): Promise<void> {
    this.closing.signal.throwIfAborted();
    const chunks = packFor(topic, messages);
    for (const chunk of chunks) this.demandRoom(topic, ownerOf(chunk));
    if (chunks.length > 0) await this.store(topic, chunks, deadlineMs);
  }

  /** Throws `Overloaded` where `publish` would. For a request that uses `send`, which refuses nothing. */
  demandRoom(topic: Topic, workspace: string): void {
    if (this.fullness(topic, workspace) >= 1)
      throw new Overloaded(`The workspace has too much waiting on ${topic} already.`);
  }

  /** Whether a sender that can wait should, well before `publish` would refuse it. */
  isBackedUp(topic: Topic, workspace: string): boolean {
    return this.fullness(topic, workspace) >= 0.5;
  }

  /**
   * Resolves once everything sent to the topic before the call has been handled, by whichever process: all of one
   * workspace, or of every one. For `triggers` that includes the topics of events and sources. It outlasts outages, and rejects
   * only when the signal aborts or the bus closes.
   */
  drained(topic: Topic, signal?: AbortSignal, workspace?: string): Promise<void> {
    return withAny([this.closing.signal, signal], (joint) => this.drain(topic, joint, workspace));
  }

  /** Whether the workspace's part of the topic was drained before the deadline. */
  async caughtUp(topic: Topic, workspace: string, deadline: AbortSignal): Promise<boolean> {
    try {
      await this.drained(topic, deadline, workspace);
      return true;
    } catch (error) {
      if (deadline.aborted || this.closing.signal.aborted) return false;
      throw error;
    }
  }

  subscribe<S extends Channel>(
    channel: S,
    handler: Handler<MessageOf<S>>,
    options: ConsumeOptions<MessageOf<S>> = {},
  ): void {
    if (this.subscriptions.has(channel)) throw new Error(`The topic ${channel} has a handler already.`);
    this.subscriptions.set(channel, { ...options, handler } as Subscription);
    this.startConsuming(channel);
  }

  /**
   * Puts a dead letter's message back on the topic that it came from. Throws `Unreplayable` if it cannot go there.
   * A record of a public topic goes at once and not with the commit, so this comes last in its transaction.
   */
  async replay(tx: Tx, letter: DeadLetter): Promise<void> {
    const payload = Buffer.from(letter.payload, 'base64');
    if (letter.topic === 'events') return this.replayEvent(letter, payload);
    const { messages } = unpack(`[${payload.toString()}]`);
    // The payload may have come from anywhere, and a replay must not act in another workspace.
    const isOwn = messages.length === 1 && (messages[0] as Partial<DeadLetter> | null)?.workspace === letter.workspace;
    const topic = TOPICS.find((each) => each === letter.topic);
    if (!isOwn || !topic) {
      throw new Unreplayable('This dead letter does not hold a readable message, so it cannot be sent again.');
    }
    this.demandRoom(topic, letter.workspace);
    this.send(tx, topic, messages as never[]);
  }

  async health(): Promise<BusHealth> {
    const [postgres, transport] = await Promise.all([this.database.answers(), this.transportOutages()]);
    const outages = [...(postgres ? [] : ['Postgres does not answer']), ...transport];
    const now = performance.now();
    // Time lost to an outage is not held against the process.
    if (outages.length > 0) this.outageSeenAt = now;
    const stalls = this.waits()
      .filter(([, since]) => since !== undefined && now - Math.max(since, this.outageSeenAt) > this.stallMs)
      .map(([name]) => `${name} has work and does not advance`);
    const unready = [...outages, ...this.unready()];
    return { ready: unready.length === 0, stalled: stalls.length > 0, problems: [...unready, ...stalls] };
  }

  async readings(): Promise<BusReadings> {
    const [topics, outboxAgeMs] = await Promise.all([this.topicReadings(), this.outbox.ageMs()]);
    return { ...topics, outboxAgeMs };
  }

  /** Stops consuming, sends what is left, and disconnects. */
  close(): Promise<void> {
    this.closed ??= (async () => {
      await this.stopConsuming();
      this.closing.abort(new Unavailable('Morrow is shutting down.'));
      await this.disconnect();
    })();
    return this.closed;
  }

  /** Creates and corrects the topics, and answers with what Morrow cannot work with. */
  abstract prepare(): Promise<string[]>;
  /** Lets the transactions in hand finish, and takes no more. Sending goes on until `close`. */
  abstract stopConsuming(): Promise<void>;
  /** Tells the listener now, and at every change, which shards of the topic this process consumes. */
  abstract onShards(topic: Topic, listener: ShardListener): void;
  /** Makes the workspace's public topic if it is missing, and feeds it to the `events` handler. */
  abstract addEventTopic(workspace: string): Promise<void>;
  /** By workspace, what is wrong with its public topic. */
  abstract eventTopicFaults(): Promise<Map<string, string>>;
  /** Feeds the topics of these sources, and of no others, to the `events` handler. */
  abstract readSources(sources: readonly SourceReading[]): void;
  /** Settles where a source begins to read, so that no later record is missed. Throws `Unavailable`. */
  abstract placeSource(source: SourceTopic): Promise<void>;
  /** Writes to a topic that is not Morrow's. Throws `Unavailable`, or `Rejected` if trying again is pointless. */
  abstract produce(record: OutsideRecord): Promise<{ partition: number; offset: number }>;
  abstract isOwnTopic(name: string): boolean;
  /** What the workspace has waiting on the topic. With Kafka it is up to a second old. */
  abstract backlogOf(topic: Topic, workspace: string): Backlog;

  protected consumerOf(channel: Channel, subscription: Subscription): BatchConsumer {
    return new BatchConsumer(channel, subscription, {
      database: this.database,
      logger: this.logger,
      sendDeadLetter: (tx, letter) => this.send(tx, 'dead-letters', [letter]),
    });
  }

  protected abstract store(topic: Topic, chunks: EncodedChunk[], deadlineMs: number): Promise<void>;
  protected abstract drain(topic: Topic, signal: AbortSignal, workspace?: string): Promise<void>;
  protected abstract startConsuming(channel: Channel): void;
  protected abstract replayEvent(letter: DeadLetter, value: Buffer): Promise<void>;
  protected abstract transportOutages(): Promise<string[]>;
  protected abstract unready(): string[];
  /** For each worker, since when by the monotonic clock it has had work and done none. */
  protected abstract waits(): [name: string, since: number | undefined][];
  protected abstract topicReadings(): Promise<Omit<BusReadings, 'outboxAgeMs'>>;
  protected abstract disconnect(): Promise<void>;

  private fullness(topic: Topic, workspace: string): number {
    const { count, bytes } = this.backlogOf(topic, workspace);
    return Math.max(count / this.maxBacklog.count, bytes / this.maxBacklog.bytes);
  }
}
