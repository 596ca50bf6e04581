import type { Consumer, EachBatchPayload, Kafka } from 'kafkajs';
import type { BatchConsumer } from '../consuming/batch.consumer.js';
import { reasonOf } from '../errors.js';
import type { BusLogger } from '../logger.js';
import { shardsOn } from '../messages/shards.js';
import { backoffMs, isNoteworthy, rest, within } from '../waiting.js';
import { codeOf } from './admin.js';
import { interleave, type Fetched } from './interleave.js';
import { Offsets } from './offsets.js';
import type { FetchedRecord } from './patches/batch.decoder.js';
import type { Decode } from './record.js';
import type { Feed } from './topic-names.js';
import { refusalIn, TopicRefused } from './topic.admin.js';
import { METADATA_AGE_MS, type Topics } from './topics.js';

const HEARTBEAT_MS = 1500;
const FAREWELL_MS = 3000;
const WHILE_REFUSED_MS = 5000;

/** Where fetched records go. */
export interface Taker {
  /** Told which partitions this process has, and with nothing when it has left the group. */
  own?(partitions?: { owned: readonly number[]; count: number }): Promise<unknown>;
  /** Resolves once the records are safe. Rejects only when the signal aborts or the partitions are lost. */
  take(records: readonly Fetched[], signal: AbortSignal): Promise<void>;
}

export interface ReaderOptions {
  kafka: Kafka;
  topics: Topics;
  logger: BusLogger;
  feed: Feed;
  decode: Decode;
  consumer: BatchConsumer;
  taker: Taker;
  commitGapMs: number;
  /** Resolves once all that has been committed to the outbox so far is in Kafka. */
  published: () => Promise<void>;
  /** Called before it can skip records that Kafka has removed. Gives the positions that the database knows. */
  countLosses: () => Promise<Map<number, number>>;
  /** Comes before each joining. With it, no record below those positions is read, even if Kafka has forgotten the group. */
  place?: () => Promise<void>;
  onShards?: (shards: readonly number[]) => void;
  onRefusal?: () => void;
}

/** This process's member of one topic's consumer group. After any crash it joins again with a new client. */
export class Reader {
  joined = false;
  /** Why Kafka does not let it read, from when it was told until it next fetches. */
  refusal?: string;
  /** By partition, the offset below which this process knows every record to be handled. */
  readonly handled = new Map<number, number>();
  private floors = new Map<number, number>();
  private readonly paused = new Set<number>();
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private fetchedAt = performance.now();
  private gathered?: { parts: EachBatchPayload[]; done: Promise<void> };
  private inHand?: AbortController;
  private lastRound: Promise<unknown> = Promise.resolve();
  private joins = 0;

  constructor(private readonly options: ReaderOptions) {
    this.running = this.run();
  }

  get feed(): Feed {
    return this.options.feed;
  }

  /** A healthy member fetches every second even when idle, so one that does not is taken to have work waiting. */
  get waitingSince(): number | undefined {
    return this.stopping.signal.aborted || this.refusal
      ? undefined
      : Math.max(this.fetchedAt, this.options.consumer.advancedAt);
  }

  stop(): Promise<void> {
    this.stopping.abort();
    this.inHand?.abort();
    return this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    const { topic } = this.options.feed;
    for (let failures = 0; !signal.aborted; failures++) {
      const { joins } = this;
      try {
        await this.takePart();
      } catch (error) {
        if (this.joins > joins) failures = 0;
        if (isNoteworthy(failures) && !signal.aborted) {
          this.options.logger.warn({ topic, reason: reasonOf(error) }, 'A consumer will reconnect');
        }
        // A restart would not give a partition its leader back.
        if (codeOf(error) === 'LEADER_NOT_AVAILABLE') this.fetchedAt = performance.now();
        const refusal = refusalIn(error);
        if (refusal) this.refuse(`Kafka topic ${topic}: ${refusal}`);
        else if (error instanceof TopicRefused) this.refuse(error.message);
        await rest(this.refusal ? WHILE_REFUSED_MS : backoffMs(failures + 3), signal);
      }
    }
  }

  private refuse(refusal: string | undefined): void {
    if (refusal === this.refusal) return;
    this.refusal = refusal;
    this.options.onRefusal?.();
  }

  /** Returns when stopped, and throws when the client crashes. */
  private async takePart(): Promise<void> {
    const { kafka, topics, feed, commitGapMs, published, place } = this.options;
    const { signal } = this.stopping;
    await place?.();
    const partitionCount = await topics.recount(feed.topic);
    const positions = await this.options.countLosses();
    if (place) this.floors = positions;
    const client = kafka.consumer({
      groupId: feed.group,
      sessionTimeout: 7000,
      rebalanceTimeout: 30_000,
      heartbeatInterval: HEARTBEAT_MS,
      maxWaitTimeInMs: 1000,
      metadataMaxAge: METADATA_AGE_MS,
      allowAutoTopicCreation: false,
      retry: { retries: 4, initialRetryTime: 50, maxRetryTime: 500, restartOnFailure: () => Promise.resolve(false) },
    });
    const offsets = new Offsets(client, feed.topic, commitGapMs, published);
    let end = (): void => undefined;
    const ended = new Promise<Error | undefined>((resolve) => {
      signal.addEventListener('abort', (end = () => resolve(undefined)));
      client.on(client.events.CRASH, ({ payload }) => resolve(payload.error));
    });
    this.follow(client, offsets, partitionCount);
    try {
      if (signal.aborted) return;
      await client.connect();
      await client.subscribe({ topic: feed.topic, fromBeginning: true });
      await client.run({
        autoCommit: false,
        eachBatchAutoResolve: false,
        // So that all the partitions of a fetch arrive together.
        partitionsConsumedConcurrently: partitionCount,
        eachBatch: (part) => this.gather(part, offsets),
      });
      const crash = await ended;
      if (crash) throw crash;
      await this.lastRound;
      await within(FAREWELL_MS, offsets.flush(), undefined);
    } finally {
      signal.removeEventListener('abort', end);
      offsets.stop();
      this.joined = false;
      this.paused.clear();
      this.options.onShards?.([]);
      await this.options.taker.own?.();
      await within(FAREWELL_MS, client.disconnect(), undefined);
    }
  }

  private follow(client: Consumer, offsets: Offsets, count: number): void {
    const { topic } = this.options.feed;
    // The first ones may only find out where to begin.
    let fetches = 0;
    client.on(client.events.GROUP_JOIN, ({ payload }) => {
      const partitions = payload.memberAssignment[topic] ?? [];
      this.joined = true;
      offsets.forget();
      this.handled.clear();
      for (const partition of this.paused) if (!partitions.includes(partition)) this.paused.delete(partition);
      void this.options.taker.own?.({
        owned: partitions,
        count: Math.max(count, ...partitions.map((each) => each + 1)),
      });
      void this.announce(partitions, ++this.joins);
    });
    // The broker still takes commits while it waits for the members, and each one spares the next owner a repeat.
    client.on(client.events.REBALANCING, () => void offsets.flush().catch(() => undefined));
    client.on(client.events.FETCH, () => {
      if (++fetches > 2) this.refuse(undefined);
      if (!this.inHand && this.paused.size === 0) this.fetchedAt = performance.now();
    });
    // Transaction markers and aborted records never reach a handler, but `drained` needs the position past them.
    client.on(client.events.END_BATCH_PROCESS, ({ payload }) => {
      if (payload.batchSize === 0) this.advance(offsets, payload.partition, Number(payload.lastOffset) + 1);
    });
  }

  private async announce(partitions: readonly number[], join: number): Promise<void> {
    const { topics, feed, onShards } = this.options;
    if (!onShards) return;
    for (let failures = 0; this.joined && join === this.joins; failures++) {
      // Read afresh, because added partitions are one cause of a rebalance.
      const count = await topics.recount(feed.topic).catch(() => undefined);
      if (count !== undefined && this.joined && join === this.joins) return onShards(shardsOn(partitions, count));
      await rest(backoffMs(failures), this.stopping.signal);
    }
  }

  private advance(offsets: Offsets, partition: number, position: number): void {
    this.handled.set(partition, position);
    offsets.advance(partition, position);
  }

  /** Partitions that arrive together, or from another broker while a round is under way, share the next round. */
  private gather(part: EachBatchPayload, offsets: Offsets): Promise<void> {
    if (!this.gathered) {
      const parts: EachBatchPayload[] = [];
      const done = this.lastRound.then(() => {
        this.gathered = undefined;
        return this.handle(parts, offsets);
      });
      this.gathered = { parts, done };
      this.lastRound = done.catch(() => undefined);
    }
    this.gathered.parts.push(part);
    return this.gathered.done;
  }

  private async handle(parts: EachBatchPayload[], offsets: Offsets): Promise<void> {
    const { consumer, taker } = this.options;
    if (this.stopping.signal.aborted) return parts.forEach((part) => part.pause());
    const round = (this.inHand = new AbortController());
    // kafkajs sends no heartbeat by itself during a batch. One that fails ends the round, so that the member can rejoin.
    const heart = setInterval(() => {
      parts[0]?.heartbeat().catch((error: unknown) => round.abort(error));
    }, HEARTBEAT_MS);
    try {
      const skips = ({ batch }: EachBatchPayload): boolean =>
        Number((batch as { fetchedOffset?: string }).fetchedOffset) > (this.handled.get(batch.partition) ?? Infinity);
      if (parts.some(skips)) await this.options.countLosses();
      const readable = parts.map((part) => this.decode(part));
      await taker.take(interleave(readable), round.signal);
      parts.forEach((part, index) => this.resolve(part, readable[index]?.length ?? 0, offsets));
      // The next fetch waits for this round, and so collects what arrives meanwhile.
      const pauseMs = parts.every(({ batch }) => batch.offsetLag() === '0') ? consumer.pauseMs() : 0;
      if (pauseMs > 0) await rest(pauseMs, round.signal);
    } catch (error) {
      // kafkajs rejoins after its own word of a rebalance. After any other error this member would leave the group and come
      // back, which is another rebalance, and two members with long rounds would put each other out for ever.
      if (!this.stopping.signal.aborted) throw round.signal.aborted ? round.signal.reason : error;
    } finally {
      clearInterval(heart);
      this.inHand = undefined;
    }
  }

  /** One past the end belongs to a topic that has since been made anew. */
  private floorOf({ partition, highWatermark }: EachBatchPayload['batch']): number {
    const floor = this.floors.get(partition) ?? 0;
    return floor > Number(highWatermark) ? 0 : floor;
  }

  /** Up to the first record of an unknown version. */
  private decode({ batch }: EachBatchPayload): Fetched[] {
    const { messages, partition } = batch;
    const floor = this.floorOf(batch);
    const records: Fetched[] = [];
    for (const record of messages as FetchedRecord[]) {
      const chunk = Number(record.offset) < floor ? { messages: [], bytes: 0 } : this.options.decode(record, partition);
      if (!chunk) break;
      records.push({ ...chunk, partition, writtenAt: Number(record.timestamp) });
    }
    return records;
  }

  private resolve(part: EachBatchPayload, count: number, offsets: Offsets): void {
    const { batch } = part;
    const [last, unknown] = [batch.messages[count - 1], batch.messages[count]];
    if (last) {
      const floor = this.floorOf(batch);
      part.resolveOffset(String(Math.max(Number(last.offset), floor - 1)));
      this.advance(offsets, batch.partition, Math.max(Number(unknown ? last.offset : batch.lastOffset()) + 1, floor));
      if (Number(last.offset) >= floor) this.floors.delete(batch.partition);
    }
    if (!unknown) return;
    part.pause();
    this.paused.add(batch.partition);
    this.options.logger.error(
      { topic: batch.topic, partition: batch.partition, offset: unknown.offset },
      'A partition is paused at a record that only a newer Morrow can read',
    );
  }
}
