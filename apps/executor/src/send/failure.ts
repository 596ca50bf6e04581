import type { Outcome } from '@morrow/contracts';

export const failure = (code: string, message: string, retryable: boolean): Extract<Outcome, { kind: 'error' }> => ({
  kind: 'error',
  code,
  message,
  retryable,
});

/** A request that Morrow will not send, now or later. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** A connection that failed on each of a host's addresses has no message of its own. */
export function reasonOf(error: unknown): string {
  const { message, errors } = error as Partial<AggregateError>;
  return message || errors?.map(reasonOf).join('; ') || String(error);
}
