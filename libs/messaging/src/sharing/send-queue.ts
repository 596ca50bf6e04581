import { Overloaded, reasonOf, Unavailable } from '../errors.js';
import { CHUNK_BYTES, ownerOf, type EncodedChunk } from '../messages/chunk.js';
import { Quota } from './quota.js';

const WAITING_BYTES = 32 * 1024 * 1024;

interface Call {
  unsent: EncodedChunk[];
  resolve(): void;
  reject(error: Error): void;
}

/** Writes one topic's chunks in order, one write at a time. Calls that arrive during a write share the next. */
export class SendQueue {
  private calls: Call[] = [];
  private readonly waiting = new Quota(WAITING_BYTES);
  private writing = false;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly write: (chunks: EncodedChunk[]) => Promise<void>) {}

  /** For callers that can be told to come back later. */
  offer(chunks: readonly EncodedChunk[], deadlineMs: number): Promise<void> {
    if (!chunks.every((chunk) => this.waiting.allows(ownerOf(chunk))))
      throw new Overloaded('Messages are arriving faster than they can be stored.');
    return this.add(chunks, deadlineMs);
  }

  add(chunks: readonly EncodedChunk[], deadlineMs?: number): Promise<void> {
    if (chunks.length === 0) return Promise.resolve();
    let timer: NodeJS.Timeout | undefined;
    const written = new Promise<void>((resolve, reject) => {
      const call: Call = { unsent: [...chunks], resolve, reject };
      this.calls.push(call);
      this.count(chunks, 1);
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
      const { chunks, finished } = this.take();
      try {
        await this.write(chunks);
        for (const call of finished) call.resolve();
      } catch (cause) {
        // What waits behind a failed write fails too, or it would overtake the retry.
        const error = new Unavailable(`The messages could not be stored: ${reasonOf(cause)}`, { cause });
        for (const call of [...finished, ...this.calls.splice(0)]) this.fail(call, error);
      }
    }
    this.writing = false;
  }

  private take(): { chunks: EncodedChunk[]; finished: Call[] } {
    const chunks: EncodedChunk[] = [];
    let bytes = 0;
    let whole = 0;
    for (const { unsent } of this.calls) {
      for (let next = unsent[0]; next && (chunks.length === 0 || bytes + next.bytes <= CHUNK_BYTES); next = unsent[0]) {
        unsent.shift();
        chunks.push(next);
        bytes += next.bytes;
      }
      if (unsent.length > 0) break;
      whole += 1;
    }
    this.count(chunks, -1);
    return { chunks, finished: this.calls.splice(0, whole) };
  }

  private count(chunks: readonly EncodedChunk[], sign: number): void {
    for (const chunk of chunks) this.waiting.add(ownerOf(chunk), sign * chunk.bytes);
  }

  private fail(call: Call, error: Error): void {
    this.count(call.unsent.splice(0), -1);
    call.reject(error);
  }
}
