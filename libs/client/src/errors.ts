import type { FieldError, NewEvent, Problem } from './api.generated.js';

/** What every error of the client extends. */
export class MorrowError extends Error {
  override readonly name: string = 'MorrowError';
}

/** The server refused a request, or failed at it. Programs may depend on `code`. */
export class ProblemError extends MorrowError {
  override readonly name = 'ProblemError';
  readonly status: number;
  readonly code: string;
  readonly errors: readonly FieldError[];

  constructor(
    problem: Pick<Problem, 'status' | 'code' | 'detail' | 'errors'>,
    readonly retryAfterMs?: number,
  ) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.errors = problem.errors ?? [];
  }
}

/** No answer came, so the request may or may not have taken effect. */
export class UnreachableError extends MorrowError {
  override readonly name = 'UnreachableError';
}

/** A batch of events was not accepted, and nothing after it was sent. `cause` says why. */
export class SendError extends MorrowError {
  override readonly name = 'SendError';

  constructor(
    override readonly cause: MorrowError,
    /** How many events before this batch were accepted. A path in `cause` counts from the start of the batch. */
    readonly accepted: number,
    /** Each has its id, so sending them again doubles nothing. */
    readonly batch: readonly NewEvent[],
  ) {
    super(accepted > 0 ? `After ${accepted} events were accepted: ${cause.message}` : cause.message);
  }
}
