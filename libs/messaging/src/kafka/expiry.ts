import type { Queryable } from '@morrow/database';
import type { BusLogger } from '../logger.js';
import type { Progress } from './progress.js';
import type { TopicAdmin } from './topic.admin.js';
import { INNER_RETENTION_MS } from './topic.settings.js';

/**
 * Moves each position on to what has been read or removed, and answers with how many records were removed unread. Replicas
 * take turns at the rows, so one of them counts a loss. A position past the end belongs to a topic that was made anew.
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
  select coalesce(sum(low - read) filter (where low > read), 0)::float8 as lost from found`;

/** Kafka removes records by age, read or not, and a consumer skips the gap without a word. This tells of both. */
export class Expiry {
  /** By topic, the records that this process has found to be lost. */
  readonly lost = new Map<string, number>();
  /** By topic, the unread records that have had half of their time. */
  readonly nearExpiry = new Map<string, number>();

  constructor(
    private readonly admin: TopicAdmin,
    private readonly progress: Progress,
    private readonly database: Queryable & { now(): number },
    private readonly logger: BusLogger,
  ) {}

  /** Must come before a consumer commits past a gap. Answers with the positions from which each partition is unread. */
  async countLosses(name: string): Promise<Map<number, number>> {
    // In this order, a record that is read and then removed meanwhile is not taken for lost.
    const bounds = await this.progress.bounds(name);
    const committed = await this.progress.committed(name);
    const [{ lost = 0 } = {}] = await this.database.query<{ lost: number }>(ADVANCE, [
      name,
      bounds.map(({ partition }) => partition),
      bounds.map(({ partition }) => committed.get(partition) ?? null),
      bounds.map(({ low }) => low),
      bounds.map(({ high }) => high),
    ]);
    this.lost.set(name, (this.lost.get(name) ?? 0) + lost);
    if (lost > 0) this.logger.error({ topic: name, records: lost }, 'Kafka removed records that Morrow had not read');
    return new Map(bounds.map(({ partition, low }) => [partition, Math.max(low, committed.get(partition) ?? 0)]));
  }

  async look(name: string): Promise<void> {
    const unreadFrom = await this.countLosses(name);
    const retentionMs = Number((await this.admin.settings(name))?.['retention.ms'] ?? INNER_RETENTION_MS);
    const old =
      retentionMs < 0 ? [] : await this.progress.offsetsAt(name, Math.round(this.database.now() - retentionMs / 2));
    const counts = old.map(({ partition, offset }) => Math.max(0, offset - (unreadFrom.get(partition) ?? offset)));
    const records = counts.reduce((sum, count) => sum + count, 0);
    if (records > 0 && !this.nearExpiry.get(name)) {
      this.logger.error({ topic: name, records }, 'Kafka will remove unread records. Read them, or raise retention.ms');
    }
    this.nearExpiry.set(name, records);
  }
}
