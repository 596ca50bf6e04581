export type RefusalCode =
  | 'empty'
  | 'unreadable'
  | 'ambiguous'
  | 'recurring'
  | 'amount_not_positive'
  | 'bad_timezone'
  | 'bad_schedule'
  | 'too_far'
  | 'already_passed';

export interface Refusal {
  ok: false;
  code: RefusalCode;
  message: string;
  /** The key of the timing or schedule that is at fault, where one is. */
  field?: string;
}

/** Carries a refusal from deep in a reader to `answer`, which every export goes through. It never leaves the library. */
class Refused extends Error {
  field?: string;

  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(code: RefusalCode, message: string): never {
  throw new Refused(code, message);
}

/** Runs `work`, and gives a refusal as a value. */
export function answer<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { ok: false, code: error.code, message: error.message, ...(error.field && { field: error.field }) };
  }
}

/** Reads one key's value, so that a refusal says which key is at fault. */
export function within<V, T>(field: string, value: V, read: (value: V) => T): T {
  try {
    return read(value);
  } catch (error) {
    if (error instanceof Refused) error.field ??= field;
    throw error;
  }
}

/** `within`, for a key that may be absent. */
export function optional<V, T>(field: string, value: V | undefined, read: (value: V) => T): T | undefined {
  return value === undefined ? undefined : within(field, value, read);
}

const LONGEST_QUOTE = 80;

/** A user's text as a message shows it: short, on one line, and safe to store. */
export function quote(text: string | number): string {
  const whole = String(text);
  return JSON.stringify(whole.length > LONGEST_QUOTE ? `${whole.slice(0, LONGEST_QUOTE)}…` : whole);
}
