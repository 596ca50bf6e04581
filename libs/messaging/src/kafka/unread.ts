import type { Queryable } from '@morrow/database';
import { createAdmin } from './admin.js';
import { createKafka, type KafkaOptions } from './client.js';
import { listEventTopics } from './event-topics.store.js';
import { Progress } from './progress.js';
import { ownFeed } from './topic-names.js';
import { TopicAdmin } from './topic.admin.js';

/** By topic, the records that Morrow has yet to handle. It needs no running bus, and changes nothing. */
export async function unreadRecords(options: KafkaOptions, database: Queryable): Promise<Map<string, number>> {
  const kafka = createKafka(options);
  const [admin, topics] = [createAdmin(kafka), new TopicAdmin(kafka, options)];
  const logger = { warn: () => undefined, error: () => undefined };
  const { names } = topics;
  const partitionCount = (name: string): Promise<number | undefined> => topics.partitionCount(name);
  const progress = new Progress({
    admin,
    names,
    partitionCount,
    database,
    logger,
    closing: new AbortController().signal,
    handledHere: () => undefined,
  });
  try {
    const events = (await listEventTopics(database)).filter(({ refused }) => !refused);
    const lags = new Map<string, number>();
    for (const name of names.all(events.map(({ workspace }) => workspace))) {
      if (await partitionCount(name)) lags.set(name, await progress.lag(ownFeed(name)));
    }
    if (lags.size === 0) throw new Error(`Kafka has no topics of Morrow's with the prefix "${options.prefix}".`);
    return new Map([...lags].filter(([, lag]) => lag > 0));
  } finally {
    await Promise.all([admin.close(), topics.close()]);
  }
}
