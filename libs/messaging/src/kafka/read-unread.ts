import { reasonOf } from '../errors.js';
import { unpack } from '../messages/chunk.js';
import { createKafka, type KafkaOptions } from './client.js';

/** Hands over each record of a topic that its group has not read, for an upgrade. It moves no offset, so it can be repeated. */
export async function readUnread(
  options: KafkaOptions,
  shortName: string,
  take: (payload: string) => Promise<unknown>,
): Promise<void> {
  const topic = `${options.prefix}.${shortName}`;
  const kafka = createKafka(options);
  const retry = { restartOnFailure: () => Promise.resolve(false) };
  const [admin, consumer] = [
    kafka.admin(),
    kafka.consumer({ groupId: topic, sessionTimeout: 7000, maxWaitTimeInMs: 200, retry }),
  ];
  try {
    await admin.connect();
    const [bounds, [group]] = [
      await admin.fetchTopicOffsets(topic),
      await admin.fetchOffsets({ groupId: topic, topics: [topic] }),
    ];
    const committed = new Map(group?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    const unread = bounds.filter(
      ({ partition, low, high }) => Number(high) > Math.max(Number(low), committed.get(partition) ?? 0),
    );
    const ends = new Map(unread.map(({ partition, high }) => [partition, Number(high)]));
    if (ends.size === 0) return;
    await consumer.connect();
    await consumer.subscribe({ topic, fromBeginning: true });
    await new Promise<void>((resolve, reject) => {
      consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
      consumer
        .run({
          autoCommit: false,
          eachMessage: async ({ partition, message: { value, offset } }) => {
            if (value && unpack(value).messages.length > 0) await take(value.toString()).catch(reject);
            if (Number(offset) + 1 >= (ends.get(partition) ?? Infinity)) ends.delete(partition);
            if (ends.size === 0) resolve();
          },
        })
        .catch(reject);
    });
  } catch (cause) {
    throw new Error(`The upgrade could not read what is left on the Kafka topic ${topic}: ${reasonOf(cause)}`, {
      cause,
    });
  } finally {
    await Promise.allSettled([consumer.disconnect(), admin.disconnect()]);
  }
}
