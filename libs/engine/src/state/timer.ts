import type { Attempt, Timer } from '@morrow/contracts';

/** The part of a timer that users see and operate on. */
export interface ListedWait {
  /** One that a pause holds has the name of that pause's line. */
  kind: 'delay' | 'waitFor' | 'retry' | 'round' | 'collect' | 'lock' | `pause/${string}`;
  run: string;
  workflow: string;
  step: string;
  subject?: string;
}

/** Something that the resolver must do at an instant. Its stored row is the truth; the timer is only a reminder. */
export interface ArmedTimer extends Timer {
  /** It has no timer: only the sweep finds it. */
  silent?: boolean;
  /** It is only listed: not even the sweep fires it, and it is never overdue. */
  held?: true;
  wait?: ListedWait;
}

/** The due time of work that an event left unfinished. It goes before every other timer that listens. */
export const BEFORE_ALL = 0;

/**
 * `heard`: an event that came before a `waitFor` began will end it. `intake`: Run now or a free lock has ended the wait.
 * Both fire once the events that were accepted earlier have been applied. `lock` never fires: it lists a step
 * that waits for its lock.
 */
export type StepSlot = 'wait' | 'expiry' | 'attempt' | 'items' | 'turn' | 'heard' | 'intake' | 'lock';

/** A timer's id is `owner[.stepKey][~slot]`, which is safe in a URL. The owner is a run, a job, a schedule or a pause. */
export interface Address {
  owner: string;
  step?: string;
  slot?: string;
}

export function timerId({ owner, step, slot }: Address): string {
  return owner + (step === undefined ? '' : `.${step}`) + (slot === undefined ? '' : `~${slot}`);
}

export const HELD_SLOT = 'held-';

/** The id of the wait of an attempt behind a throttle or a full endpoint. It has no timer. */
export const heldId = ({ run, step, number }: Pick<Attempt, 'run' | 'step' | 'number'>): string =>
  timerId({ owner: run, step, slot: HELD_SLOT + number });

export function addressOf(id: string): Address {
  const [head = '', slot] = id.split('~');
  if (slot === 'tick') return { owner: head, slot };
  const dot = head.indexOf('.');
  return dot < 0 ? { owner: head, slot } : { owner: head.slice(0, dot), step: head.slice(dot + 1), slot };
}
