/** What earlier attempts of a mail have settled, by address. A later attempt goes only to the others. */
export interface MailProgress {
  accepted: string[];
  refused: string[];
}

/** An action with every token filled in. Its kind's definition, in libs/workflow, says what else it holds. */
export interface ActionRequest {
  kind: string;
}

export interface Throttle {
  key: string;
  limit: number;
  perMs: number;
}

export interface RetryPolicy {
  attempts: number;
  backoffMs: number;
  factor: number;
  jitter: boolean;
  /** HTTP statuses that are retried besides the usual. */
  on?: number[];
}

/** What came of one attempt. Whether an answer counts as success is the engine's decision. */
export type Outcome =
  /**
   * An HTTP answer. Header names are lower-case; `body` is text, cut to the stored limit.
   * `repeated`: the receiver may have had this very attempt before.
   */
  | { kind: 'answered'; status: number; headers: Record<string, string>; body: string; cut?: true; repeated?: true }
  /** Mail or a record was taken, or a local action was done. `output` is JSON text. */
  | { kind: 'done'; output?: string; note?: { code: string; message: string } }
  | { kind: 'error'; code: string; message: string; retryable: boolean; progress?: MailProgress }
  /** The attempt never began. */
  | { kind: 'withheld'; code: 'withdrawn' | 'not_live' | 'expired' }
  /** It will be sent again under the same number, so `batch` says which sending this answers. */
  | { kind: 'withheld'; code: 'paused'; pause: string; batch: string; repeated?: true }
  /** A test run without `send`. */
  | { kind: 'rendered' };

export type Answered = Extract<Outcome, { kind: 'answered' }>;
