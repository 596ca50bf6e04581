import { logFinding, type DeadLetter, type Topic } from '@morrow/contracts';
import type { Admin, Kafka, Message, Producer, RecordMetadata } from 'kafkajs';
import { Bus, type BusOptions, type BusReadings, type OutsideRecord, type ShardListener } from '../bus.js';
import type { BatchConsumer } from '../consuming/batch.consumer.js';
import { reasonOf, Rejected, Unavailable, Unreplayable } from '../errors.js';
import type { Channel, SourceReading, SourceTopic } from '../messages/batch.js';
import { TOPICS, type EncodedChunk } from '../messages/chunk.js';
import { backlogs, type Backlog } from '../outbox/outbox.store.js';
import { SendQueue } from '../sharing/send-queue.js';
import { rest, within } from '../waiting.js';
import { codeOf, createAdmin } from './admin.js';
import { checkClocks, checkWriting } from './checks.js';
import { createKafka, type KafkaOptions } from './client.js';
import { insertEventTopic, listEventTopics, updateEventTopic } from './event-topics.store.js';
import { Expiry } from './expiry.js';
import { Inbox } from './inbox.js';
import { Progress } from './progress.js';
import { Reader, type ReaderOptions, type Taker } from './reader.js';
import type { Reconnecting } from './reconnecting.js';
import { encodeRecords, eventDecoder, innerDecoder } from './record.js';
import { Relay } from './relay.js';
import { SourceReaders } from './source-readers.js';
import { ownFeed, type Feed, type TopicNames } from './topic-names.js';
import { TopicAdmin } from './topic.admin.js';
import { METADATA_AGE_MS, Topics } from './topics.js';
import { createProducer, Writer, writeRecords } from './writer.js';

const ANSWER_MS = 3000;
const BACKLOG_AGE_MS = 500;

type Backlogs = Awaited<ReturnType<typeof backlogs>>;
const START_CHECK_MS = 15_000;
const REFUSALS =
  /^(MESSAGE_TOO_LARGE|RECORD_LIST_TOO_LARGE|INVALID_(TOPIC_EXCEPTION|RECORD)|TOPIC_AUTHORIZATION_FAILED)$/;

/** How long offsets and sent rows may go unrecorded. Due waits are held on the intake's, so those are kept fresh. */
const bookkeepingGapMs = (channel: Channel): number => (channel === 'triggers' || channel === 'events' ? 25 : 250);

/** The bus of a cluster. Every topic has a consumer of its own, so a flood on one holds up no other. */
export class KafkaBus extends Bus {
  readonly hasKafka = true;
  private readonly kafka: Kafka;
  private readonly admin: Reconnecting<Admin>;
  private readonly producer: Reconnecting<Producer>;
  /** Apart from the other, so that trouble with a user's topic cannot touch Morrow's own. */
  private readonly outsideProducer: Reconnecting<Producer>;
  private readonly topicAdmin: TopicAdmin;
  private readonly names: TopicNames;
  private readonly topics: Topics;
  private readonly expiry: Expiry;
  private readonly progress: Progress;
  private readonly queues: Record<Topic, SendQueue>;
  private readonly relays: Relay[];
  /** By group. */
  private readonly readers = new Map<string, Reader>();
  private readonly sources: SourceReaders;
  private readonly workspaces = new Set<string>();
  private readonly shards = new Map<Topic, readonly number[]>();
  private readonly shardListeners: [Topic, ShardListener][] = [];
  private readonly backlogs = new Map<Topic, Backlogs>();
  private storingFaults: Promise<unknown> = Promise.resolve();
  private readonly stopping = new AbortController();

  constructor(options: BusOptions, kafkaOptions: KafkaOptions) {
    super(options);
    const { database, logger } = options;
    const kafka = (this.kafka = createKafka(kafkaOptions));
    const admin = (this.admin = createAdmin(kafka));
    const { names } = (this.topicAdmin = new TopicAdmin(kafka, kafkaOptions));
    this.names = names;
    const topics = (this.topics = new Topics(this.topicAdmin, logger, () => admin.renew()));
    this.producer = createProducer(kafka);
    this.outsideProducer = createProducer(kafka);
    const handledHere = (group: string): Reader['handled'] | undefined => this.readers.get(group)?.handled;
    const partitionCount = (name: string): Promise<number> => topics.partitionCount(name);
    this.progress = new Progress({
      admin,
      names,
      partitionCount,
      database,
      logger,
      closing: this.closing.signal,
      handledHere,
    });
    this.expiry = new Expiry(this.topicAdmin, this.progress, database, logger);
    this.sources = new SourceReaders({
      database,
      logger,
      admin: this.topicAdmin,
      progress: this.progress,
      readers: this.readers,
      read: (reading, takerFor) => this.read('events', reading, takerFor),
    });

    const writer = new Writer(this.producer);
    const queueOf = (topic: Topic, name = names.inner(topic)): SendQueue =>
      new SendQueue(async (chunks) =>
        writer.write({ topic: name, messages: encodeRecords(topic, chunks, await topics.partitionCount(name)) }),
      );
    this.queues = Object.fromEntries(TOPICS.map((topic) => [topic, queueOf(topic)])) as Record<Topic, SendQueue>;
    this.relays = TOPICS.map((topic) => {
      const relay = new Relay(topic, this.queues, options, bookkeepingGapMs(topic));
      this.outbox.lanes[topic].start(relay);
      return relay;
    });
    this.outbox.startSweeping();
    void this.watch(this.stopping.signal);
  }

  /** While Kafka is away nothing is found. Readiness then names a fault once it is back. */
  async prepare(): Promise<string[]> {
    const { names, topics, producer, logger } = this;
    async function faultsOf(name: string): Promise<string[]> {
      const isThere = await topics.partitionCount(name).catch(() => 0);
      const unwritable = isThere && names.kindOf(name) === 'inner' ? await checkWriting(producer, name) : [];
      return [topics.faultOf(name) ?? [], unwritable.map(({ check, detail }) => `${check}: ${detail}`)].flat();
    }
    const faults = await Promise.all(names.needed.map((name) => within(START_CHECK_MS, faultsOf(name), [])));
    checkClocks(this.topicAdmin, this.outsideProducer, () => this.database.now()).then(
      (finding) => finding.status === 'ok' || logFinding(logger, finding),
      () => undefined,
    );
    return faults.flat();
  }

  async stopConsuming(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.sources.stopped(), ...[...this.readers.values()].map((reader) => reader.stop())]);
  }

  onShards(topic: Topic, listener: ShardListener): void {
    this.shardListeners.push([topic, listener]);
    listener(this.shards.get(topic) ?? []);
  }

  async addEventTopic(workspace: string): Promise<void> {
    if (this.workspaces.has(workspace)) return;
    await insertEventTopic(this.database, workspace);
    this.workspaces.add(workspace);
    // If Kafka is away, the reader makes the topic when it is back.
    const created = within(ANSWER_MS, this.topics.partitionCount(this.names.events(workspace)), undefined);
    this.startConsuming('events');
    await created;
    await this.storeFault(workspace);
  }

  async eventTopicFaults(): Promise<Map<string, string>> {
    return new Map(
      (await listEventTopics(this.database)).flatMap(({ workspace, fault }) => (fault ? [[workspace, fault]] : [])),
    );
  }

  readSources(sources: readonly SourceReading[]): void {
    this.sources.follow(sources);
  }

  placeSource(source: SourceTopic): Promise<void> {
    return this.sources.placeNow(source);
  }

  async produce({ topic, key, value, headers }: OutsideRecord): Promise<{ partition: number; offset: number }> {
    if (this.isOwnTopic(topic)) throw new Rejected(`The topic ${topic} belongs to Morrow or to Kafka itself.`);
    return this.writeOutside(topic, { key, value, headers });
  }

  isOwnTopic(name: string): boolean {
    return this.names.kindOf(name) !== undefined || name.startsWith('__');
  }

  /** What the consumers have yet to read is on the brokers' disks, and does not count. */
  backlogOf(topic: Topic, workspace: string): Backlog {
    if (!this.backlogs.has(topic)) void this.followBacklogs(topic);
    return this.backlogs.get(topic)?.find((row) => row.workspace === workspace) ?? { count: 0, bytes: 0 };
  }

  protected store(topic: Topic, chunks: EncodedChunk[], deadlineMs: number): Promise<void> {
    return this.queues[topic].offer(chunks, deadlineMs);
  }

  protected async drain(topic: Topic, signal: AbortSignal, workspace?: string): Promise<void> {
    await this.queues[topic].answered();
    await this.progress.drain(topic, signal, workspace);
  }

  protected startConsuming(channel: Channel): void {
    if (channel !== 'events') {
      const onShards: ShardListener = (shards) => this.assign(channel, shards);
      const options = { feed: ownFeed(this.names.inner(channel)), decode: innerDecoder(channel), onShards };
      const { database, logger } = this;
      return this.read(channel, options, (consumer) => new Inbox(channel, consumer, this.outbox, { database, logger }));
    }
    for (const workspace of this.workspaces) {
      const feed = ownFeed(this.names.events(workspace));
      const decode = eventDecoder({ workspace, topic: feed.topic }, () => this.database.nowAtMost());
      this.read(channel, { feed, decode, onRefusal: () => void this.storeFault(workspace) }, (consumer) => ({
        take: (records, signal) => consumer.consume(workspace, records, signal),
      }));
    }
  }

  protected async replayEvent({ workspace, key, headers }: DeadLetter, value: Buffer): Promise<void> {
    try {
      await this.writeOutside(this.names.events(workspace), { key, headers, value: value.length > 0 ? value : null });
    } catch (error) {
      throw error instanceof Rejected ? new Unreplayable(error.message, { cause: error }) : error;
    }
  }

  protected transportOutages(): Promise<string[]> {
    const answer = this.topicAdmin.reach().then(
      () => [],
      (error: unknown) => [`Kafka does not answer: ${reasonOf(error)}`],
    );
    return within(ANSWER_MS, answer, ['Kafka does not answer']);
  }

  protected unready(): string[] {
    return this.names.needed.flatMap((name) => {
      const { joined = true, refusal } = this.readers.get(name) ?? {};
      return refusal ?? this.topics.faultOf(name) ?? (joined ? [] : `The consumer of ${name} has not joined`);
    });
  }

  protected waits(): [string, number | undefined][] {
    type Wait = [string, number | undefined];
    return [
      ...[...this.readers]
        .filter(([group]) => !this.sources.isObstructed(group))
        .map(([group, reader]): Wait => [`The consumer of ${group}`, reader.waitingSince]),
      ...[...this.outbox.inboxes].map(([topic, lanes]): Wait => [`The consumer of ${topic}`, lanes.waitingSince]),
      // A restart would not mend a topic.
      ...TOPICS.filter((topic) => !this.topics.faultOf(this.names.inner(topic))).map((topic): Wait => [
        `The outbox of ${topic}`,
        this.outbox.lanes[topic].waitingSince,
      ]),
    ];
  }

  protected async topicReadings(): Promise<Omit<BusReadings, 'outboxAgeMs'>> {
    const lags: Record<string, number> = {};
    const measure = async (feed: Feed): Promise<void> => {
      const lag = await within(ANSWER_MS, this.progress.lag(feed), undefined);
      if (lag !== undefined) lags[this.names.short(feed.group)] = lag;
    };
    await Promise.all([...this.readers.values()].flatMap(({ feed, refusal }) => (refusal ? [] : measure(feed))));
    for (const topic of TOPICS.filter((each) => each in lags)) {
      const moved = await within(ANSWER_MS, backlogs(this.database, { box: 'inbox', topic }), []);
      lags[topic] = moved.reduce((sum, { count }) => sum + count, lags[topic] ?? 0);
    }
    const byShortName = (counts: Map<string, number>): Record<string, number> =>
      Object.fromEntries([...counts].map(([name, count]) => [this.names.short(name), count]));
    return { lag: lags, lost: byShortName(this.expiry.lost), nearExpiry: byShortName(this.expiry.nearExpiry) };
  }

  /** Whatever cannot be sent in time stays in the outbox, for another process or the next start. */
  protected async disconnect(): Promise<void> {
    const answered = Object.values(this.queues).map((queue) => queue.answered());
    await within(ANSWER_MS, Promise.all([this.outbox.passed(), ...answered]), undefined);
    await within(ANSWER_MS, this.outbox.stop(), undefined);
    const clients = [this.producer, this.outsideProducer, this.admin, this.topicAdmin];
    const endings = [...this.relays.map((relay) => relay.stop()), ...clients.map((client) => client.close())];
    await within(ANSWER_MS, Promise.allSettled(endings), undefined);
  }

  /** Until there is none, so that no old reading is left behind. */
  private async followBacklogs(topic: Topic): Promise<void> {
    const { signal } = this.stopping;
    let rows: Backlogs = [];
    this.backlogs.set(topic, rows);
    do {
      rows = await backlogs(this.database, { box: 'inbox', topic }).catch(() => rows);
      this.backlogs.set(topic, rows);
      await rest(BACKLOG_AGE_MS, signal);
    } while (rows.length > 0 && !signal.aborted);
    this.backlogs.delete(topic);
  }

  private read(
    channel: Channel,
    options: Pick<ReaderOptions, 'feed' | 'decode' | 'place' | 'onShards' | 'onRefusal'>,
    takerFor: (consumer: BatchConsumer) => Taker,
  ): void {
    const subscription = this.subscriptions.get(channel);
    if (!subscription || this.stopping.signal.aborted || this.readers.has(options.feed.group)) return;
    const consumer = this.consumerOf(channel, subscription);
    const reader = new Reader({
      ...options,
      kafka: this.kafka,
      topics: this.topics,
      logger: this.logger,
      consumer,
      taker: takerFor(consumer),
      commitGapMs: bookkeepingGapMs(channel),
      countLosses: () => this.expiry.countLosses(options.feed),
      published: () => this.outbox.passed(),
    });
    this.readers.set(options.feed.group, reader);
  }

  /** Every process looks at every topic, since the service that should read one may be the one that is down. */
  private async watch(signal: AbortSignal): Promise<void> {
    for (await rest(METADATA_AGE_MS, signal); !signal.aborted; await rest(METADATA_AGE_MS, signal)) {
      const feeds = [
        ...TOPICS.map((topic) => ownFeed(this.names.inner(topic))),
        ...(await this.progress.outsideFeeds({ placed: true }).catch(() => [])),
      ];
      await this.expiry.watch(feeds, signal);
      for (const workspace of this.workspaces) await this.storeFault(workspace);
    }
  }

  /** For the API to show, and so that no other workspace's waits are held for a topic that cannot be read. */
  private storeFault(workspace: string): Promise<unknown> {
    const name = this.names.events(workspace);
    const store = (): Promise<void> => {
      const refusal = this.readers.get(name)?.refusal;
      const fault = refusal ?? this.topics.faultOf(name) ?? null;
      return updateEventTopic(this.database, { workspace, fault, refused: refusal !== undefined });
    };
    // One after another, so that the last is the newest. The watch makes up for one that fails.
    return (this.storingFaults = this.storingFaults.then(store).catch(() => undefined));
  }

  private assign(topic: Topic, shards: readonly number[]): void {
    if (shards.join() === (this.shards.get(topic) ?? []).join()) return;
    this.shards.set(topic, shards);
    for (const [listened, listener] of this.shardListeners) if (listened === topic) listener(shards);
  }

  private async writeOutside(topic: string, message: Message): Promise<{ partition: number; offset: number }> {
    try {
      const write = (): Promise<RecordMetadata[]> =>
        writeRecords(this.outsideProducer, [{ topic, messages: [message] }]);
      // The missing topic may be another that the client had used. Nothing was written, and the next client is new.
      const [ack] = await write().catch((error: Error) =>
        codeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION' ? write() : Promise.reject(error),
      );
      return { partition: Number(ack?.partition), offset: Number(ack?.baseOffset) };
    } catch (cause) {
      const Failure = REFUSALS.test(String((cause as { type?: unknown }).type)) ? Rejected : Unavailable;
      throw new Failure(`Kafka did not take the record for ${topic}: ${reasonOf(cause)}`, { cause });
    }
  }
}
