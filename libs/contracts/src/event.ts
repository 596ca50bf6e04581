/** A CloudEvent as Morrow keeps it. */
export interface MorrowEvent {
  id: string;
  source: string;
  type: string;
  subject?: string;
  /** The producer's RFC 3339 time, else the instant of acceptance. No wait counts from it. */
  time: string;
  /** JSON text, exactly as it arrived; `{}` when the event had none. */
  data: string;
  /** The other CloudEvents attributes, such as `traceparent`. */
  extensions?: Record<string, string | number | boolean>;
}

/** An event as runs, listeners and the log store it. */
export interface KeptEvent extends MorrowEvent {
  /** The key under which its data is stored once for all of them. Then `data` is empty. */
  shared?: string;
}

export const SUBJECT_UPDATED = 'morrow.subject.updated';
export const SUBJECT_DELETED = 'morrow.subject.deleted';
/** Those of Morrow's own types that producers may send. */
export const changesSubject = (type: string): boolean => type === SUBJECT_UPDATED || type === SUBJECT_DELETED;
export const ACTION_REPLAYED = 'morrow.action.replayed';
export const RUN_ERRORED = 'morrow.run.errored';
