import { setImmediate, setTimeout as sleep } from 'node:timers/promises';

/**
 * Lets any number of callers share readings, one at a time. Each caller gets a reading that began after its call,
 * never the one under way, which may have missed what the caller has just seen.
 */
export class SharedReading<T> {
  #turn: Promise<unknown> = Promise.resolve();
  #next?: Promise<T>;

  /** `pauseMs` is the least time between the end of one reading and the start of the next. */
  constructor(
    private readonly read: () => Promise<T>,
    private readonly pauseMs = 0,
  ) {}

  get(): Promise<T> {
    if (this.#next) return this.#next;
    const next = this.#turn.then(async () => {
      // The requests that have arrived together all ask first.
      await setImmediate();
      this.#next = undefined;
      return this.read();
    });
    const pause = (): Promise<void> | undefined => (this.pauseMs > 0 ? sleep(this.pauseMs) : undefined);
    this.#turn = next.then(pause, pause);
    this.#next = next;
    return next;
  }
}
