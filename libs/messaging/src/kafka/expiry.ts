import type { Queryable } from '@morrow/database';
import type { BusLogger } from '../logger.js';
import type { Progress } from './progress.js';
import type { Feed } from './topic-names.js';
import type { TopicAdmin } from './topic.admin.js';
import { INNER_RETENTION_MS } from './topic.settings.js';

/**
 * Moves each position on to what has been read or removed, and answers with it and how many records were removed unread.
 * Replicas take turns at the rows, so one of them counts a loss. A position past the end belongs to a topic that was made anew.
 */
const ADVANCE = `
  with seen as (
    select * from unnest($2::int[], $3::bigint[], $4::bigint[], $5::bigint[]) as seen (partition, read, low, high)
  ), known as (
    select partition, position from messaging.positions where topic = $1 order by partition for update
  ), found as (
    select partition, low, greatest(read, case when position <= high then position end) as read
    from seen left join known using (partition)
  ), saved as (
    insert into messaging.positions as old select $1, partition, greatest(read, low) from found
    on conflict (topic, partition) do update set position = excluded.position where old.position <> excluded.position
  )
  select partition, greatest(read, low) as position, greatest(low - read, 0) as lost from found`;

/** Kafka removes records by age, read or not, and a consumer skips the gap without a word. This tells of both. */
export class Expiry {
  /** By group, the records that this process has found to be lost. */
  readonly lost = new Map<string, number>();
  /** By group, the unread records that have had half of their time. */
  readonly nearExpiry = new Map<string, number>();

  constructor(
    private readonly admin: TopicAdmin,
    private readonly progress: Progress,
    private readonly database: Queryable & { now(): number },
    private readonly logger: BusLogger,
  ) {}

  /** Must come before a consumer commits past a gap. Answers with the positions from which each partition is unread. */
  async countLosses(feed: Feed): Promise<Map<number, number>> {
    const { group, topic } = feed;
    // In this order, a record that is read and then removed meanwhile is not taken for lost.
    const bounds = await this.progress.bounds(topic);
    const committed = await this.progress.committed(feed);
    const rows = await this.database.query<{ partition: number; position: number; lost: number }>(ADVANCE, [
      group,
      bounds.map(({ partition }) => partition),
      bounds.map(({ partition }) => committed.get(partition) ?? null),
      bounds.map(({ low }) => low),
      bounds.map(({ high }) => high),
    ]);
    const records = rows.reduce((sum, { lost }) => sum + lost, 0);
    this.lost.set(group, (this.lost.get(group) ?? 0) + records);
    if (records > 0) this.logger.error({ topic, records }, 'Kafka removed records that Morrow had not read');
    return new Map(rows.map(({ partition, position }) => [partition, position]));
  }

  /** Looks at these, and forgets any other. An outage or a refusal is reported elsewhere. */
  async watch(feeds: readonly Feed[], signal: AbortSignal): Promise<void> {
    for (const group of this.nearExpiry.keys())
      if (!feeds.some((feed) => feed.group === group)) this.nearExpiry.delete(group);
    for (const feed of feeds) if (!signal.aborted) await this.look(feed).catch(() => undefined);
  }

  private async look(feed: Feed): Promise<void> {
    const { group, topic } = feed;
    const unreadFrom = await this.countLosses(feed);
    const settings = await this.admin.settings(topic);
    const retentionMs = Number(settings?.['retention.ms'] ?? INNER_RETENTION_MS);
    const isKept = retentionMs < 0 || settings?.['cleanup.policy'] === 'compact';
    const old = isKept ? [] : await this.progress.offsetsAt(topic, Math.round(this.database.now() - retentionMs / 2));
    const counts = old.map(({ partition, offset }) => Math.max(0, offset - (unreadFrom.get(partition) ?? offset)));
    const records = counts.reduce((sum, count) => sum + count, 0);
    if (records > 0 && !this.nearExpiry.get(group)) {
      this.logger.error({ topic, records }, 'Kafka will remove unread records. Read them, or raise retention.ms');
    }
    this.nearExpiry.set(group, records);
  }
}
