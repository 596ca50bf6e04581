import type { DeadLetter, Topic } from '@morrow/contracts';
import type { Admin, Kafka, Message, Producer } from 'kafkajs';
import type { Source } from '../batch.js';
import { Bus, type BusOptions, type OutsideRecord, type ShardListener } from '../bus.js';
import { reasonOf, Rejected, Unavailable, Unreplayable } from '../errors.js';
import { TOPICS, type EncodedParcel } from '../parcel.js';
import { SendQueue } from '../send-queue.js';
import { within } from '../waiting.js';
import { createKafka, type KafkaOptions } from './client.js';
import { deleteEventTopic, insertEventTopic } from './event-topics.store.js';
import { Progress } from './progress.js';
import { Reader, type ReaderOptions } from './reader.js';
import { Reconnecting } from './reconnecting.js';
import { decodeInner, encodeRecords, eventDecoder } from './record.js';
import { Relay } from './relay.js';
import { Topics } from './topics.js';
import { createProducer, Writer, writeRecords } from './writer.js';

const ANSWER_MS = 3000;
const REFUSALS =
  /^(MESSAGE_TOO_LARGE|RECORD_LIST_TOO_LARGE|INVALID_(TOPIC_EXCEPTION|RECORD)|TOPIC_AUTHORIZATION_FAILED)$/;

/** How long offsets and sent rows may go unrecorded. Due waits are held on the intake's, so those are kept fresh. */
const bookkeepingGapMs = (source: Source): number => (source === 'triggers' || source === 'events' ? 25 : 250);

/** The bus of a cluster. Every topic has a consumer of its own, so a flood on one holds up no other. */
export class KafkaBus extends Bus {
  readonly hasKafka = true;
  private readonly kafka: Kafka;
  private readonly admin: Reconnecting<Admin>;
  private readonly producer: Reconnecting<Producer>;
  /** Apart from the other, so that trouble with a user's topic cannot touch Morrow's own. */
  private readonly outsideProducer: Reconnecting<Producer>;
  private readonly topics: Topics;
  private readonly progress: Progress;
  private readonly queues: Record<Topic, SendQueue>;
  private readonly relays: Relay[];
  private readonly readers = new Map<string, Reader>();
  private readonly workspaces = new Set<string>();
  private readonly shards = new Map<Topic, readonly number[]>();
  private readonly shardListeners: [Topic, ShardListener][] = [];
  private stopped = false;

  constructor(options: BusOptions, kafkaOptions: KafkaOptions) {
    super(options);
    const { database, logger } = options;
    const kafka = (this.kafka = createKafka(kafkaOptions));
    const admin = (this.admin = new Reconnecting(() => kafka.admin({ retry: { retries: 2, initialRetryTime: 50 } })));
    const topics = (this.topics = new Topics(admin, kafkaOptions));
    this.producer = createProducer(kafka);
    this.outsideProducer = createProducer(kafka);
    const handledHere = (name: string): Reader['handled'] | undefined => this.readers.get(name)?.handled;
    this.progress = new Progress({ admin, topics, database, logger, handledHere });

    const writer = new Writer(this.producer);
    const queueOf = (topic: Topic, name = topics.inner(topic)): SendQueue =>
      new SendQueue(async (parcels) =>
        writer.write({ topic: name, messages: encodeRecords(topic, parcels, await topics.partitionCount(name)) }),
      );
    this.queues = Object.fromEntries(TOPICS.map((topic) => [topic, queueOf(topic)])) as Record<Topic, SendQueue>;
    this.relays = TOPICS.map((topic) => {
      const relay = new Relay(topic, this.queues, database, bookkeepingGapMs(topic));
      this.outbox.lanes[topic].start(relay);
      return relay;
    });
    this.outbox.startSweeping();
  }

  async stopConsuming(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.readers.values()].map((reader) => reader.stop()));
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
    const created = within(ANSWER_MS, this.topics.partitionCount(this.topics.events(workspace)), undefined);
    this.startConsuming('events');
    await created;
  }

  async removeEventTopic(workspace: string): Promise<void> {
    const name = this.topics.events(workspace);
    const reader = this.readers.get(name);
    await deleteEventTopic(this.database, workspace);
    this.workspaces.delete(workspace);
    this.readers.delete(name);
    await reader?.stop();
  }

  async produce({ topic, key, value, headers }: OutsideRecord): Promise<{ partition: number; offset: number }> {
    if (this.isOwnTopic(topic)) throw new Rejected(`The topic ${topic} belongs to Morrow or to Kafka itself.`);
    return this.writeOutside(topic, { key, value, headers });
  }

  isOwnTopic(name: string): boolean {
    return this.topics.isOwn(name) || name.startsWith('__');
  }

  /** The backlog is on the brokers' disks. */
  isBackedUp(): boolean {
    return false;
  }

  protected store(topic: Topic, parcels: EncodedParcel[], deadlineMs: number): Promise<void> {
    return this.queues[topic].offer(parcels, deadlineMs);
  }

  protected async drain(topic: Topic, signal: AbortSignal): Promise<void> {
    await this.queues[topic].answered();
    await this.progress.drain(topic, signal);
  }

  protected startConsuming(source: Source): void {
    if (source !== 'events') {
      const onShards: ShardListener = (shards) => this.assign(source, shards);
      return this.read(source, { name: this.topics.inner(source), decode: decodeInner, onShards });
    }
    for (const workspace of this.workspaces) {
      const name = this.topics.events(workspace);
      this.read(source, { name, decode: eventDecoder(workspace, name) });
    }
  }

  protected async replayEvent({ workspace, key, headers }: DeadLetter, value: Buffer): Promise<void> {
    try {
      await this.writeOutside(this.topics.events(workspace), { key, headers, value: value.length > 0 ? value : null });
    } catch (error) {
      throw error instanceof Rejected ? new Unreplayable(error.message, { cause: error }) : error;
    }
  }

  protected transportOutages(): Promise<string[]> {
    const answer = this.admin
      .use((admin) => admin.describeCluster())
      .then(
        () => [],
        (error: unknown) => [`Kafka does not answer: ${reasonOf(error)}`],
      );
    return within(ANSWER_MS, answer, ['Kafka does not answer']);
  }

  protected unready(): string[] {
    return [...this.readers].flatMap(([name, { joined }]) => (joined ? [] : `The consumer of ${name} has not joined`));
  }

  protected waits(): [string, number | undefined][] {
    type Wait = [string, number | undefined];
    return [
      ...[...this.readers].map(([name, reader]): Wait => [`The consumer of ${name}`, reader.waitingSince]),
      ...TOPICS.map((topic): Wait => [`The outbox of ${topic}`, this.outbox.lanes[topic].waitingSince]),
    ];
  }

  protected async lag(): Promise<Record<string, number>> {
    const lags: Record<string, number> = {};
    const measure = async (name: string): Promise<void> => {
      const lag = await within(ANSWER_MS, this.progress.lag(name), undefined);
      if (lag !== undefined) lags[this.topics.shortName(name)] = lag;
    };
    await Promise.all([...this.readers.keys()].map(measure));
    return lags;
  }

  /** Whatever cannot be sent in time stays in the outbox, for another process or the next start. */
  protected async disconnect(): Promise<void> {
    const answered = Object.values(this.queues).map((queue) => queue.answered());
    await within(ANSWER_MS, Promise.all([this.outbox.passed(), ...answered]), undefined);
    await within(ANSWER_MS, this.outbox.stop(), undefined);
    const clients = [this.producer, this.outsideProducer, this.admin];
    const endings = [...this.relays.map((relay) => relay.stop()), ...clients.map((client) => client.close())];
    await within(ANSWER_MS, Promise.allSettled(endings), undefined);
  }

  private read(source: Source, options: Pick<ReaderOptions, 'name' | 'decode' | 'onShards'>): void {
    const subscription = this.subscriptions.get(source);
    if (!subscription || this.stopped || this.readers.has(options.name)) return;
    const reader = new Reader({
      ...options,
      kafka: this.kafka,
      topics: this.topics,
      logger: this.logger,
      consumer: this.consumerOf(source, subscription),
      commitGapMs: bookkeepingGapMs(source),
      published: () => this.outbox.passed(),
    });
    this.readers.set(options.name, reader);
  }

  private assign(topic: Topic, shards: readonly number[]): void {
    if (shards.join() === (this.shards.get(topic) ?? []).join()) return;
    this.shards.set(topic, shards);
    for (const [listened, listener] of this.shardListeners) if (listened === topic) listener(shards);
  }

  private async writeOutside(topic: string, message: Message): Promise<{ partition: number; offset: number }> {
    try {
      const [ack] = await writeRecords(this.outsideProducer, [{ topic, messages: [message] }]);
      return { partition: Number(ack?.partition), offset: Number(ack?.baseOffset) };
    } catch (cause) {
      const Failure = REFUSALS.test(String((cause as { type?: unknown }).type)) ? Rejected : Unavailable;
      throw new Failure(`Kafka did not take the record for ${topic}: ${reasonOf(cause)}`, { cause });
    }
  }
}
