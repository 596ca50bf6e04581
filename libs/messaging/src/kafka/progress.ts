import type { Topic } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import type { Admin } from 'kafkajs';
import type { BusLogger } from '../logger.js';
import { newestId, oldestRows, type Holding } from '../outbox/outbox.store.js';
import { SharedWork } from '../sharing/shared-work.js';
import { persist, rest } from '../waiting.js';
import { listEventTopics } from './event-topics.store.js';
import type { Reconnecting } from './reconnecting.js';
import { listSourceTopics } from './source-topics.store.js';
import { ownFeed, type Feed, type TopicNames } from './topic-names.js';

type Positions = ReadonlyMap<number, number>;

export interface ProgressOptions {
  admin: Reconnecting<Admin>;
  names: TopicNames;
  partitionCount: (name: string) => Promise<number | undefined>;
  database: Queryable;
  logger: BusLogger;
  closing: AbortSignal;
  /** What this process's own reader of the topic has handled, which runs ahead of the group's commits. */
  handledHere: (group: string) => Positions | undefined;
}

/** How far the consumer groups have come, as any process can see it. */
export class Progress {
  /** By group, the ends that it was last seen to have passed. They spare a quiet topic one request. */
  private readonly passed = new Map<string, Positions>();

  /** By inner topic: the workspaces that wait for it share their questions to the brokers. */
  private readonly passings = new Map<Topic, SharedWork<void, void>>();

  constructor(private readonly options: ProgressOptions) {}

  /**
   * Follows a message's path, for one workspace or for all. Each stage's end is read once, so a flood cannot outrun the
   * wait, and only after the stage before has been passed, so whatever that one sent on is covered.
   */
  async drain(topic: Topic, signal: AbortSignal, only?: string): Promise<void> {
    if (topic === 'triggers') {
      const readable = (): Promise<Feed[]> => this.outsideFeeds({ only });
      const pass = (feed: Feed): Promise<void> =>
        this.passEnd(feed, signal, async () => !(await readable()).some(({ group }) => group === feed.group));
      await Promise.all((await this.persist(readable, signal)).map(pass));
    }
    await this.passRows({ box: 'outbox', topic }, signal, only);
    await this.passingOf(topic).run(undefined, 0, signal);
    await this.passRows({ box: 'inbox', topic }, signal, only);
  }

  /** The public topics and those of sources, as far as they can be read. */
  async outsideFeeds({ only, placed }: { only?: string; placed?: true }): Promise<Feed[]> {
    const { database, names } = this.options;
    const [events, sources] = await Promise.all([listEventTopics(database, only), listSourceTopics(database, only)]);
    return [
      ...events.flatMap(({ workspace, refused }) => (refused ? [] : ownFeed(names.events(workspace)))),
      ...sources.flatMap((source) => (source.refused || (placed && !source.placed) ? [] : names.feedOf(source))),
    ];
  }

  /** In records. */
  async lag(feed: Feed): Promise<number> {
    const [committed, bounds] = await Promise.all([this.committed(feed), this.bounds(feed.topic)]);
    const lags = bounds.map(({ partition, low, high }) => high - Math.max(low, committed.get(partition) ?? 0));
    return lags.reduce((sum, lag) => sum + Math.max(0, lag), 0);
  }

  /** Where each partition's first record at or after an instant is, or else its end. */
  async offsetsAt(name: string, at: number): Promise<{ partition: number; offset: number }[]> {
    const offsets = await this.options.admin.use((admin) => admin.fetchTopicOffsetsByTimestamp(name, at));
    return offsets.map(({ partition, offset }) => ({ partition, offset: Number(offset) }));
  }

  private async passRows(holding: Holding, signal: AbortSignal, only?: string): Promise<void> {
    const { database } = this.options;
    const all = async (): Promise<string[]> =>
      (await oldestRows(database, holding.box)).flatMap(({ topic, workspace }) =>
        topic === holding.topic ? workspace : [],
      );
    for (const workspace of only === undefined ? await this.persist(all, signal) : [only]) {
      const newest = await this.persist(() => newestId(database, holding, workspace), signal);
      if (newest) await this.until(async () => !(await newestId(database, holding, workspace, newest)), signal);
    }
  }

  private passingOf(topic: Topic): SharedWork<void, void> {
    const { names, closing } = this.options;
    const passing =
      this.passings.get(topic) ??
      new SharedWork<void, void>(() => this.passEnd(ownFeed(names.inner(topic)), closing).then(() => []));
    this.passings.set(topic, passing);
    return passing;
  }

  /** `isRefused` is asked when the topic fails or is slow to be passed, since it may never be. */
  private async passEnd(feed: Feed, signal: AbortSignal, isRefused?: () => Promise<boolean>): Promise<void> {
    const { group, topic } = feed;
    const noneIfRefused = async (error: unknown): Promise<[]> => {
      if (await isRefused?.()) return [];
      throw error;
    };
    const bounds = await this.persist(() => this.bounds(topic).catch(noneIfRefused), signal);
    let ahead = bounds.filter(({ low, high }) => high > low);
    const isPassedBy = (positions?: Positions): boolean => {
      ahead = ahead.filter(({ partition, high }) => (positions?.get(partition) ?? 0) < high);
      return ahead.length === 0;
    };
    ahead = ahead.filter(({ partition, high }) => this.passed.get(group)?.get(partition) !== high);
    let polls = 0;
    // Retention can remove records that the group never read, and then no commit will pass them.
    const isExpired = async (): Promise<boolean> =>
      isPassedBy(new Map((await this.bounds(topic)).map(({ partition, low }) => [partition, low])));
    const isPassed = async (): Promise<boolean> =>
      isPassedBy(this.options.handledHere(group)) ||
      isPassedBy(await this.committed(feed)) ||
      (++polls % 20 === 0 && ((await isRefused?.()) || isExpired()));
    await this.until(() => isPassed().catch(async (error: unknown) => Boolean(await noneIfRefused(error))), signal);
    if (ahead.length === 0) this.passed.set(group, new Map(bounds.map(({ partition, high }) => [partition, high])));
  }

  async bounds(name: string): Promise<{ partition: number; low: number; high: number }[]> {
    const count = (await this.options.partitionCount(name)) ?? 0;
    const offsets = await this.options.admin.use(async (admin) => {
      const found = await admin.fetchTopicOffsets(name);
      // kafkajs answers for the partitions in its metadata, and one left out would pass for drained.
      if (found.length < count) throw new Error(`Kafka gave the ends of only some partitions of ${name}.`);
      return found;
    });
    return offsets.map(({ partition, low, high }) => ({ partition, low: Number(low), high: Number(high) }));
  }

  async committed(feed: Feed): Promise<Positions> {
    const groups = await this.options.admin.use((admin) => admin.fetchOffsets({ groupId: feed.group }));
    const partitions = groups.find(({ topic }) => topic === feed.topic)?.partitions ?? [];
    return new Map(
      partitions.flatMap(({ partition, offset }) => (Number(offset) < 0 ? [] : [[partition, Number(offset)]])),
    );
  }

  private async until(isDone: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
    for (let pauseMs = 4; !(await this.persist(isDone, signal)); pauseMs = Math.min(pauseMs * 1.5, 100)) {
      await rest(pauseMs, signal);
    }
  }

  private persist<T>(ask: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return persist(ask, signal, (reason) =>
      this.options.logger.warn({ reason }, 'The progress of a topic could not be read'),
    );
  }
}
