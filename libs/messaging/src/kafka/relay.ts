import type { Topic } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import { recordDeadLetter } from '../dead-letter.js';
import type { Sink } from '../outbox/lane.js';
import { discardRows } from '../outbox/outbox.store.js';
import { Paced } from '../paced.js';
import { pack, type EncodedParcel, type Parcel } from '../parcel.js';
import type { SendQueue } from '../send-queue.js';

/** Takes one topic's outbox rows to Kafka, and deletes them a little later, many at a time. */
export class Relay implements Sink {
  readonly maxBatch = 5000;
  readonly shared = true;
  private readonly sentIds: string[] = [];
  private readonly discarding: Paced;

  constructor(
    private readonly topic: Topic,
    private readonly queues: Readonly<Record<Topic, SendQueue>>,
    private readonly database: Database,
    gapMs: number,
  ) {
    this.discarding = new Paced(gapMs, async () => {
      const ids = [...this.sentIds];
      await discardRows(database, topic, ids);
      this.sentIds.splice(0, ids.length);
    });
  }

  async deliver(parcels: readonly (Parcel | EncodedParcel)[], ids: readonly string[]): Promise<void> {
    const letters = parcels.flatMap(({ unreadable }) =>
      unreadable ? [recordDeadLetter(this.topic, unreadable.payload, unreadable.reason, this.database.now())] : [],
    );
    if (letters.length > 0) await this.queues['dead-letters'].add(pack(letters));
    await this.queues[this.topic].add(
      parcels.flatMap((parcel) => ('texts' in parcel ? parcel : pack(parcel.messages))),
    );
    this.sentIds.push(...ids);
    this.discarding.request();
  }

  settle(): Promise<void> {
    return this.discarding.flush();
  }

  stop(): Promise<void> {
    this.discarding.stop();
    return this.settle();
  }
}
