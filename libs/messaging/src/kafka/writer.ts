import kafkajs, { type Kafka, type Producer, type RecordMetadata, type TopicMessages } from 'kafkajs';
import { CHUNK_BYTES } from '../messages/chunk.js';
import { Reconnecting } from './reconnecting.js';
import { METADATA_AGE_MS } from './topics.js';

const ACK_TIMEOUT_MS = 15_000;

/** Never idempotent: kafkajs's idempotent producer can acknowledge a record that was not stored. */
export function createProducer(kafka: Kafka): Reconnecting<Producer> {
  return new Reconnecting(() =>
    kafka.producer({
      idempotent: false,
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      metadataMaxAge: METADATA_AGE_MS,
    }),
  );
}

export function writeRecords(producer: Reconnecting<Producer>, sends: TopicMessages[]): Promise<RecordMetadata[]> {
  return producer.use(async (client) => {
    const acks = await client.sendBatch({ topicMessages: sends, acks: -1, timeout: ACK_TIMEOUT_MS });
    // kafkajs silently leaves out a record whose partition is missing from its metadata.
    for (const { topic, messages } of sends) {
      for (const { partition } of messages) {
        if (!acks.some((ack) => ack.topicName === topic && (partition ?? ack.partition) === ack.partition)) {
          throw new Error(`Kafka did not acknowledge a record for ${topic}.`);
        }
      }
    }
    return acks;
  });
}

/** Writes to the inner topics. What one transaction sent to several of them leaves in a single request. */
export class Writer {
  private next?: { sends: TopicMessages[]; written: Promise<unknown> };

  constructor(private readonly producer: Reconnecting<Producer>) {}

  async write(send: TopicMessages): Promise<void> {
    // One that may be too large for its topic must not take others down with it.
    if (send.messages.some(({ value }) => (value?.length ?? 0) > CHUNK_BYTES))
      return void (await writeRecords(this.producer, [send]));
    if (!this.next) {
      const sends: TopicMessages[] = [];
      const written = new Promise((resolve) => setImmediate(resolve)).then(() => {
        this.next = undefined;
        return writeRecords(this.producer, sends);
      });
      this.next = { sends, written };
    }
    this.next.sends.push(send);
    await this.next.written;
  }
}
