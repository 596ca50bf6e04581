import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from './errors.js';

/** Waits, but no longer than until the signal aborts. */
export const rest = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => undefined);

/** Jittered, so that two sides of a deadlock do not meet again. */
export const backoffMs = (failures: number): number => Math.min(10 * 2 ** failures, 1000) * (0.5 + Math.random() / 2);

/** The first failure of a run is worth a log line, and then one about every half minute. */
export const isNoteworthy = (failures: number): boolean => failures % 40 === 0;

/** Tries until the work succeeds. Rejects only once the signal has aborted. */
export async function persist<T>(
  work: () => Promise<T>,
  signal: AbortSignal,
  report: (reason: string) => void,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (isNoteworthy(failures) && !signal.aborted) report(reasonOf(error));
      await rest(backoffMs(failures), signal);
    }
  }
}

/** The work's result, or `fallback` if it fails or takes too long. The work itself goes on. */
export function within<T, F>(ms: number, work: Promise<T>, fallback: F): Promise<T | F> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, fallback);
    void work.then(resolve, () => resolve(fallback)).finally(() => clearTimeout(timer));
  });
}

/** Runs `work` until it settles, with a signal that aborts with any of the others. */
export async function withAny<T>(
  signals: readonly (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // On Node 20, AbortSignal.any leaves a trace on a long-lived signal for every call.
  const joint = new AbortController();
  const abort = (): void => joint.abort(signals.find((signal) => signal?.aborted)?.reason);
  for (const signal of signals) signal?.throwIfAborted();
  for (const signal of signals) signal?.addEventListener('abort', abort);
  try {
    return await new Promise<T>((resolve, reject) => {
      joint.signal.addEventListener('abort', () => reject(joint.signal.reason as Error));
      work(joint.signal).then(resolve, reject);
    });
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', abort);
  }
}
