import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Resolves with the first truthy value of `condition`. A throw counts as "not yet", and becomes the cause on timeout.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} condition
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, condition, { timeoutMs = 60_000, everyMs = 50, signal } = {}) {
  const deadline = Date.now() + timeoutMs;
  let cause;
  do {
    signal?.throwIfAborted();
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(everyMs);
  } while (Date.now() < deadline);
  throw new Error(`Not within ${timeoutMs / 1000} s: ${what}`, { cause });
}
