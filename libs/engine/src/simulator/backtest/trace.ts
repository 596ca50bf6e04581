import type { AttemptRecord, LogEntry, MorrowEvent, Note, StepRecord } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

export const SIDES = ['published', 'draft'] as const;
export type Side = (typeof SIDES)[number];

export const otherThan = (side: Side): Side => (side === 'draft' ? 'published' : 'draft');

/** What a step came to: a request, as JSON text, or a failure. */
export interface Deed {
  at: Instant;
  request?: string;
  failure?: Note;
}

/** In place of a step's key: the run failed to start, or ran out of time. */
export const WHOLE_RUN = '';

const TRACE_BYTES = 450;
const DEED_BYTES = 300;

/** A block that fails for one of its steps has begun, and tells nothing new. A `later` block never reads as failed. */
function hasFailed({ kind, status, startedAt }: StepRecord): boolean {
  if (kind !== 'block' && kind !== 'later') return status === 'failed';
  return startedAt === undefined && (status === 'failed' || status === 'completed_with_errors');
}

/** What one run has done on both sides. */
export class Trace {
  /** Absent: that side has not started it. */
  published?: 'open' | 'ended';
  draft?: 'open' | 'ended';
  /** By step key. */
  deeds?: Map<string, Partial<Record<Side, Deed>>>;
  /** Roughly what it holds. */
  bytes: number;

  constructor(
    readonly workflow: string,
    readonly subject: string | undefined,
    readonly event: MorrowEvent,
    /** The run that raised the event, if that was played too. */
    readonly raisedBy: Trace | undefined,
  ) {
    this.bytes = TRACE_BYTES + event.data.length;
  }

  add(side: Side, { run, steps, attempts, spilled, last }: LogEntry): void {
    for (const attempt of attempts) this.addCall(side, attempt);
    for (const step of steps) {
      if (hasFailed(step)) this.put(side, step.key, { at: step.endedAt ?? run.startedAt, failure: step.notes.at(-1) });
    }
    if (!last) return;
    this[side] = 'ended';
    const neverBegan =
      run.status === 'completed_with_errors' && !spilled && steps.every(({ status }) => status === 'skipped');
    if (neverBegan || run.status === 'timed_out') {
      this.put(side, WHOLE_RUN, { at: run.endedAt ?? run.startedAt, failure: run.notes.at(-1) });
    }
  }

  private addCall(side: Side, { step, beganAt, action }: AttemptRecord): void {
    const [text, twin] = [JSON.stringify(action.request), this.deeds?.get(step)?.[otherThan(side)]?.request];
    if (text !== twin) this.bytes += text.length;
    this.put(side, step, { at: beganAt, request: text === twin ? twin : text });
  }

  private put(side: Side, key: string, deed: Deed): void {
    const pair = (this.deeds ??= new Map<string, Partial<Record<Side, Deed>>>()).get(key) ?? {};
    if (!pair[side]) this.bytes += DEED_BYTES;
    pair[side] = deed;
    this.deeds.set(key, pair);
  }
}
