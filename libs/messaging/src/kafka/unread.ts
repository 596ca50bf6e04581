import type { Queryable } from '@morrow/database';
import { TOPICS } from '../parcel.js';
import type { KafkaOptions } from './client.js';
import { listEventTopics } from './event-topics.store.js';
import { Progress } from './progress.js';
import { Reconnecting } from './reconnecting.js';
import { Topics } from './topics.js';

/** By topic, the records that Morrow has yet to handle. It needs no running bus, and changes nothing. */
export async function unreadRecords(options: KafkaOptions, database: Queryable): Promise<Map<string, number>> {
  const { createKafka } = await import('./client.js');
  const admin = new Reconnecting(() => createKafka(options).admin({ retry: { retries: 2 } }));
  const topics = new Topics(admin, options);
  const logger = { warn: () => undefined, error: () => undefined };
  const progress = new Progress({ admin, topics, database, logger, handledHere: () => undefined });
  try {
    const existing = new Set(await admin.use((client) => client.listTopics()));
    const names = [
      ...TOPICS.map((topic) => topics.inner(topic)),
      ...(await listEventTopics(database)).map((workspace) => topics.events(workspace)),
    ].filter((name) => existing.has(name));
    if (names.length === 0) throw new Error(`Kafka has no topics of Morrow's with the prefix "${options.prefix}".`);
    const lags = await Promise.all(names.map(async (name) => [name, await progress.lag(name)] as const));
    return new Map(lags.filter(([, lag]) => lag > 0));
  } finally {
    await admin.close();
  }
}
