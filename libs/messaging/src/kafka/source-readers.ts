import type { Database } from '@morrow/database';
import type { BatchConsumer } from '../consuming/batch.consumer.js';
import { reasonOf, Unavailable } from '../errors.js';
import type { BusLogger } from '../logger.js';
import type { EventRecord, SourceReading, SourceTopic } from '../messages/batch.js';
import { persist } from '../waiting.js';
import type { Progress } from './progress.js';
import type { Reader, ReaderOptions, Taker } from './reader.js';
import { eventDecoder } from './record.js';
import {
  forgetPositions,
  isPlaced,
  listSourceTopics,
  place,
  updateSourceTopic,
  type Fault,
} from './source-topics.store.js';
import { refusalIn, type TopicAdmin } from './topic.admin.js';

/** A source is placed this soon after it is saved, unless something fails. */
const PROMPTLY_MS = 2000;

export interface SourceReadersOptions {
  database: Database;
  logger: BusLogger;
  admin: TopicAdmin;
  progress: Progress;
  /** The bus's own, by group. */
  readers: Map<string, Reader>;
  read(
    options: Pick<ReaderOptions, 'feed' | 'decode' | 'place' | 'onRefusal'>,
    takerFor: (consumer: BatchConsumer) => Taker,
  ): void;
}

interface Following {
  source: SourceReading;
  /** Why the records in hand have to wait. */
  obstacle?: string;
  /** What this process last stored. */
  stored?: Fault;
  storing?: Promise<unknown>;
}

/** Reads the topics that belong to sources. Morrow neither creates nor alters them, and none decides its health. */
export class SourceReaders {
  /** By group. */
  private readonly followed = new Map<string, Following>();
  private stopping: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: SourceReadersOptions) {}

  follow(sources: readonly SourceReading[]): void {
    const { admin, readers, database } = this.options;
    const wanted = new Map(sources.map((source) => [admin.names.feedOf(source).group, source]));
    for (const group of this.followed.keys()) {
      const source = wanted.get(group);
      if (source && !source.objection) continue;
      const stopped = readers.get(group)?.stop();
      readers.delete(group);
      if (!source) this.followed.delete(group);
      const forget = async (): Promise<unknown> => source ?? forgetPositions(database, group, true);
      this.stopping = Promise.allSettled([this.stopping, Promise.resolve(stopped).then(forget)]).then(() => undefined);
    }
    for (const [group, source] of wanted) {
      const following = Object.assign(this.followed.get(group) ?? {}, { source });
      this.followed.set(group, following);
      if (!source.objection && !readers.has(group)) this.start(following);
      this.report(following);
    }
  }

  /** Those that are no longer followed have stopped. */
  stopped(): Promise<unknown> {
    return this.stopping;
  }

  /** A restart would not bring back what it waits for. */
  isObstructed(group: string): boolean {
    return this.followed.get(group)?.obstacle !== undefined;
  }

  /** For a source that was just saved. A topic that is missing or refused is a fault of the source, and no failure. */
  async placeNow(source: SourceTopic): Promise<void> {
    const { admin, database } = this.options;
    try {
      await this.place(source).catch((error: Error) => refusalIn(error) ?? Promise.reject(error));
      const [finding] = (await admin.inspect(source.topic, { repair: false })).findings;
      const fault = finding ? `${finding.check}: ${finding.detail}` : null;
      await updateSourceTopic(database, source, { fault, refused: fault !== null });
    } catch (cause) {
      throw new Unavailable(`Kafka does not answer: ${reasonOf(cause)}`, { cause });
    }
  }

  /** Whatever a topic that is missing now will hold comes later than the source. */
  private async place(source: SourceTopic): Promise<void> {
    const { admin, progress, database } = this.options;
    const feed = admin.names.feedOf(source);
    const exists = (await admin.partitionCount(feed.topic)) !== undefined;
    if (!exists) await forgetPositions(database, feed.group);
    if (await isPlaced(database, feed.group)) return;
    // After an import the group may have read on, and the database not know of it.
    const skips = exists && source.from === 'latest' && (await progress.committed(feed)).size === 0;
    await place(database, source, feed.group, skips ? await this.firstToRead(source) : []);
  }

  /** The topic's end, unless Kafka was away or refused it when the source was saved. Then only timestamps can tell. */
  private async firstToRead({
    workspace,
    source,
    topic,
    since,
  }: SourceTopic): Promise<{ partition: number; offset: number }[]> {
    const { progress, database } = this.options;
    const isImported = (await listSourceTopics(database, workspace)).some((row) => row.source === source && row.placed);
    if (!isImported && database.now() - since > PROMPTLY_MS) return progress.offsetsAt(topic, since);
    return (await progress.bounds(topic)).map(({ partition, high }) => ({ partition, offset: high }));
  }

  private start(following: Following): void {
    const { admin, database } = this.options;
    const { workspace, source, since } = following.source;
    const feed = admin.names.feedOf(following.source);
    this.options.read(
      {
        feed,
        decode: eventDecoder({ workspace, topic: feed.topic, of: { source, since } }, () => database.nowAtMost()),
        place: () => this.place(following.source),
        onRefusal: () => this.report(following),
      },
      (consumer) => ({
        take: async (chunks, signal) => {
          await this.prepare(
            following,
            chunks.flatMap(({ messages }) => messages as EventRecord[]),
            signal,
          );
          await consumer.consume(workspace, chunks, signal);
        },
      }),
    );
  }

  private async prepare(following: Following, records: readonly EventRecord[], signal: AbortSignal): Promise<void> {
    const { topic } = following.source;
    const attempt = (): Promise<void> =>
      following.source.prepare(records).catch((error: unknown) => {
        following.obstacle = reasonOf(error);
        throw error;
      });
    try {
      await persist(attempt, signal, (reason) =>
        this.options.logger.warn({ topic, reason }, "A source's records wait"),
      );
    } finally {
      following.obstacle = undefined;
    }
  }

  /** A fault is stored again and again, and its absence once, so a replica that has none does not hide another's. */
  private report(following: Following): void {
    const { admin, readers, database } = this.options;
    const store = async (): Promise<void> => {
      const { source, obstacle, stored } = following;
      const reader = readers.get(admin.names.feedOf(source).group);
      const refusal = source.objection ?? reader?.refusal;
      const fault = { fault: refusal ?? obstacle ?? null, refused: refusal !== undefined };
      if (fault.fault === null && (stored?.fault === null || !reader?.joined)) return;
      await updateSourceTopic(database, source, fault);
      following.stored = fault;
    };
    // The next call makes up for one that fails, or that finds another under way.
    following.storing ??= store()
      .catch(() => undefined)
      .finally(() => (following.storing = undefined));
  }
}
