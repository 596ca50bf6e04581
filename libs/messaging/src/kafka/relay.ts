import type { Topic } from '@morrow/contracts';
import type { BusOptions } from '../bus.js';
import { CHUNK_BYTES, pack, type Chunk, type EncodedChunk } from '../messages/chunk.js';
import { messageDeadLetter, recordDeadLetter } from '../messages/dead-letter.js';
import { park } from '../messages/parked.store.js';
import type { Sink } from '../outbox/lane.js';
import { discardRows, type RowKey } from '../outbox/outbox.store.js';
import { Paced } from '../sharing/paced.js';
import type { SendQueue } from '../sharing/send-queue.js';
import { codeOf } from './admin.js';

/** Takes one topic's outbox rows to Kafka, and deletes them a little later, many at a time. */
export class Relay implements Sink {
  readonly maxBatch = 5000;
  readonly shared = true;
  private readonly sent: RowKey[] = [];
  private readonly discarding: Paced;

  constructor(
    private readonly topic: Topic,
    private readonly queues: Readonly<Record<Topic, SendQueue>>,
    private readonly options: BusOptions,
    gapMs: number,
  ) {
    this.discarding = new Paced(gapMs, async () => {
      const keys = [...this.sent];
      await discardRows(options.database, topic, keys);
      this.sent.splice(0, keys.length);
    });
  }

  async deliver(workspace: string, chunks: readonly (Chunk | EncodedChunk)[], ids: readonly string[]): Promise<void> {
    const letters = chunks.flatMap(({ unreadable }) =>
      unreadable
        ? [recordDeadLetter(this.topic, unreadable.payload, unreadable.reason, this.options.database.now())]
        : [],
    );
    if (letters.length > 0) await this.queues['dead-letters'].add(pack(letters));
    const unsent = chunks.flatMap((chunk) => ('texts' in chunk ? chunk : pack(chunk.messages)));
    while (unsent.length > 0) {
      const large = unsent.findIndex(({ bytes }) => bytes > CHUNK_BYTES);
      const next = unsent.splice(0, large < 0 ? unsent.length : Math.max(large, 1));
      await this.queues[this.topic].add(next).catch((error: unknown) => {
        if (large !== 0 || !/^(MESSAGE|RECORD_LIST)_TOO_LARGE$/.test(codeOf(error))) throw error;
        return this.setAside(next[0]?.messages[0]);
      });
    }
    this.sent.push(...ids.map((id) => ({ workspace, id })));
    this.discarding.request();
  }

  settle(): Promise<void> {
    return this.discarding.flush();
  }

  stop(): Promise<void> {
    this.discarding.stop();
    return this.settle();
  }

  /** A start makes sure of a topic's limit if it may read it. Failing that, one message must not hold up the rest. */
  private async setAside(message: unknown): Promise<void> {
    const { database, logger } = this.options;
    const reason = `The message is larger than max.message.bytes of the topic ${this.topic}. Set that to 8388608. It is kept in messaging.parked.`;
    const letter = messageDeadLetter(this.topic, message, reason, database.now());
    await park(database, letter);
    await this.queues['dead-letters'].add(pack([{ ...letter, payload: '' }]));
    logger.error({ topic: this.topic, deadLetter: letter.id }, reason);
  }
}
