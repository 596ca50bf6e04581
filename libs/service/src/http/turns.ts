import { setImmediate as breathe } from 'node:timers/promises';
import { createParamDecorator } from '@nestjs/common';
import type { Slices } from '@morrow/engine';
import type { FastifyReply } from 'fastify';
import { Problem } from './problem.js';

/** A wait that ends passes through the event loop many times, and meets this at each. */
const LONGEST_BUSY_MS = 1;
const MOST_WAITING = 16;
const RETRY_MS = 5000;

/** An AbortSignal that fires once nobody is left to read the answer. */
export const CallerGone = createParamDecorator((_: unknown, context): AbortSignal => {
  const { raw } = context.getArgByIndex<FastifyReply>(1);
  const gone = new AbortController();
  const abort = (): void => gone.abort(new Problem(400, 'aborted', 'The connection ended before the answer.'));
  if (raw.destroyed) abort();
  else raw.once('close', abort);
  return gone.signal;
});

/** Long work for requests, one at a time so that memory holds only one, and in slices since due waits share the thread. */
export class Turns {
  /** The first has its turn. */
  private readonly line = new Set<() => void>();

  /** `what`: in the plural. `patienceMs`: how long one may wait for its turn before it is refused. */
  constructor(
    private readonly what: string,
    private readonly patienceMs?: number,
  ) {}

  /** The work is dropped, with the signal's reason, as soon as that fires. */
  async take<Result>(work: Slices<Result>, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    if (this.line.size >= MOST_WAITING) throw overloaded(`At most ${MOST_WAITING} ${this.what} may wait their turn.`);
    let [call, timer] = [(): void => undefined, undefined as NodeJS.Timeout | undefined];
    try {
      await new Promise<void>((resolve, reject) => {
        if (this.line.add((call = resolve)).size === 1) return resolve();
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        if (this.patienceMs === undefined) return;
        const detail = `Other ${this.what} kept this one waiting for ${this.patienceMs / 1000} seconds. Try again.`;
        timer = setTimeout(() => reject(overloaded(detail)), this.patienceMs);
      });
      return await inSlices(work, signal);
    } finally {
      clearTimeout(timer);
      this.line.delete(call);
      this.line.values().next().value?.();
    }
  }
}

const overloaded = (detail: string): Problem => new Problem(429, 'overloaded', detail).retryIn(RETRY_MS);

async function inSlices<Result>(work: Slices<Result>, signal: AbortSignal): Promise<Result> {
  for (; ; await breathe()) {
    signal.throwIfAborted();
    for (const breatheAt = performance.now() + LONGEST_BUSY_MS; performance.now() < breatheAt;) {
      const { done, value } = work.next();
      if (done) return value;
      if (value) await value;
    }
  }
}
