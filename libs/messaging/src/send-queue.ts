import { Overloaded, reasonOf, Unavailable } from './errors.js';
import { ownerOf, PARCEL_BYTES, type EncodedParcel } from './parcel.js';
import { Quota } from './quota.js';

const WAITING_BYTES = 32 * 1024 * 1024;

interface Call {
  unsent: EncodedParcel[];
  resolve(): void;
  reject(error: Error): void;
}

/** Writes one topic's parcels in order, one write at a time. Calls that arrive during a write share the next. */
export class SendQueue {
  private calls: Call[] = [];
  private readonly waiting = new Quota(WAITING_BYTES);
  private writing = false;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly write: (parcels: EncodedParcel[]) => Promise<void>) {}

  /** For callers that can be told to come back later. */
  offer(parcels: readonly EncodedParcel[], deadlineMs: number): Promise<void> {
    if (!parcels.every((parcel) => this.waiting.allows(ownerOf(parcel))))
      throw new Overloaded('Messages are arriving faster than they can be stored.');
    return this.add(parcels, deadlineMs);
  }

  add(parcels: readonly EncodedParcel[], deadlineMs?: number): Promise<void> {
    if (parcels.length === 0) return Promise.resolve();
    let timer: NodeJS.Timeout | undefined;
    const written = new Promise<void>((resolve, reject) => {
      const call: Call = { unsent: [...parcels], resolve, reject };
      this.calls.push(call);
      this.count(parcels, 1);
      if (deadlineMs === undefined) return;
      timer = setTimeout(() => {
        this.calls = this.calls.filter((other) => other !== call);
        this.fail(call, new Unavailable(`The messages were not confirmed within ${deadlineMs} ms.`));
      }, deadlineMs);
    });
    const settle = (): void => clearTimeout(timer);
    this.last = written.then(settle, settle);
    if (!this.writing) {
      this.writing = true;
      queueMicrotask(() => void this.run());
    }
    return written;
  }

  /** Resolves when the calls made so far have their answers. */
  async answered(): Promise<void> {
    await this.last;
  }

  private async run(): Promise<void> {
    while (this.calls.length > 0) {
      const { parcels, finished } = this.take();
      try {
        await this.write(parcels);
        for (const call of finished) call.resolve();
      } catch (cause) {
        // What waits behind a failed write fails too, or it would overtake the retry.
        const error = new Unavailable(`The messages could not be stored: ${reasonOf(cause)}`, { cause });
        for (const call of [...finished, ...this.calls.splice(0)]) this.fail(call, error);
      }
    }
    this.writing = false;
  }

  private take(): { parcels: EncodedParcel[]; finished: Call[] } {
    const parcels: EncodedParcel[] = [];
    let bytes = 0;
    let whole = 0;
    for (const { unsent } of this.calls) {
      for (
        let next = unsent[0];
        next && (parcels.length === 0 || bytes + next.bytes <= PARCEL_BYTES);
        next = unsent[0]
      ) {
        unsent.shift();
        parcels.push(next);
        bytes += next.bytes;
      }
      if (unsent.length > 0) break;
      whole += 1;
    }
    this.count(parcels, -1);
    return { parcels, finished: this.calls.splice(0, whole) };
  }

  private count(parcels: readonly EncodedParcel[], sign: number): void {
    for (const parcel of parcels) this.waiting.add(ownerOf(parcel), sign * parcel.bytes);
  }

  private fail(call: Call, error: Error): void {
    this.count(call.unsent.splice(0), -1);
    call.reject(error);
  }
}
