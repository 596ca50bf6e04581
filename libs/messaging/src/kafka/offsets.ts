import type { Consumer } from 'kafkajs';
import { Paced } from '../sharing/paced.js';

/** A commit delayed across a rebalance can undo a later one. Repeating ours mends that on a quiet partition too. */
const REPEAT_MS = 10_000;

/** Commits a consumer's positions in the background, each only after what its batch sent has reached Kafka. */
export class Offsets {
  private positions = new Map<number, number>();
  private readonly committing: Paced;
  private readonly repeating: NodeJS.Timeout;

  constructor(consumer: Consumer, topic: string, gapMs: number, published: () => Promise<void>) {
    this.committing = new Paced(gapMs, async () => {
      const { positions } = this;
      const offsets = [...positions].map(([partition, offset]) => ({ topic, partition, offset: String(offset) }));
      await published();
      if (offsets.length > 0 && positions === this.positions) await consumer.commitOffsets(offsets);
    });
    this.repeating = setInterval(() => this.committing.request(), REPEAT_MS);
  }

  /** `position` is the offset of the next record to handle. */
  advance(partition: number, position: number): void {
    this.positions.set(partition, position);
    this.committing.request();
  }

  /** After a rebalance the partitions may be another member's. */
  forget(): void {
    this.positions = new Map();
  }

  flush(): Promise<void> {
    return this.committing.flush();
  }

  stop(): void {
    clearInterval(this.repeating);
    this.committing.stop();
    this.forget();
  }
}
