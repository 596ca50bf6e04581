import { ProblemError, UnreachableError } from './errors.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
/** A server that asks for a longer pause is not waited for: the caller gets the error, with `retryAfterMs`. */
const LONGEST_ASKED_MS = 120_000;
const PASSING = [408, 429, 502, 503, 504];

export function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

function pauseAfter(error: unknown, retried: number): number | undefined {
  const backoffMs = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** retried) * (0.5 + Math.random() / 2);
  if (error instanceof UnreachableError) return backoffMs;
  if (!(error instanceof ProblemError) || !PASSING.includes(error.status)) return undefined;
  const askedMs = error.retryAfterMs ?? 0;
  return askedMs > LONGEST_ASKED_MS ? undefined : askedMs + backoffMs;
}

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
}

/** Only for work that may be done twice. */
export async function withRetries<T>(work: () => Promise<T>, retries: number, signal?: AbortSignal): Promise<T> {
  for (let retried = 0; ; retried++) {
    signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      const ms = retried < retries ? pauseAfter(error, retried) : undefined;
      if (ms === undefined) throw error;
      await pause(ms, signal);
    }
  }
}
