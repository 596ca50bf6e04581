import { type Instant, resolveTiming, type Timing } from '@morrow/time';
import type { Failure } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { addressOf, heldId } from '../state/alarm.js';
import type { Wait } from '../state/run.js';
import { waitId } from './alarms.js';
import { stopFollowing } from './following.js';
import { carryOn } from './flow.js';
import type { Place } from './place.js';
import { enforceLimits, withRun } from './run-end.js';
import { haltWait, leaveQueue } from './step-end.js';
import { moveWait, timingContext } from './waits.js';
import { endEarly } from './wake.js';

export type Operation = { verb: 'cancel' } | { verb: 'run-now' } | { verb: 'reschedule'; timing: Timing };

export type Operated = { ok: true; dueAt?: Instant } | Failure;

export const TOO_LATE: Failure = { ok: false, code: 'too_late', message: 'The wait has already ended.' };

function reschedule(place: Place, wait: Wait, timing: Timing): Operated {
  const { decision, run } = place.turn;
  const resolution = resolveTiming(timing, timingContext(place, decision.nowAtMost));
  if (!resolution.ok) return resolution;
  const { dueAt, explanation } = resolution;
  leaveQueue(place);
  stopFollowing(place);
  const why = 'It was rescheduled';
  moveWait(place, { kind: wait.kind, dueAt: wait.dueAt, explanation }, dueAt, { code: 'rescheduled', why });
  if (run.call && wait.kind === 'delay') run.call.dueAt = dueAt;
  return { ok: true, dueAt };
}

const CANCELLED = { status: 'cancelled', note: { code: 'cancelled', message: 'The wait was cancelled.' } } as const;

/** As with a retry, the steps after it counted on the action, and end with it. */
function cancelHeld(place: Place, { verb }: Operation): Operated {
  if (verb !== 'cancel') {
    return { ok: false, code: 'held', message: 'The attempt goes as soon as it has room. It can only be cancelled.' };
  }
  place.state.halt = CANCELLED;
  haltWait(place, CANCELLED);
  carryOn(place);
  return { ok: true };
}

function apply(place: Place, wait: Wait, operation: Operation): Operated {
  if (operation.verb === 'reschedule') return reschedule(place, wait, operation.timing);
  if (operation.verb === 'cancel') {
    haltWait(place, CANCELLED);
  } else {
    place.note({ code: 'run_now', message: 'The wait was ended early with Run now.' });
    endEarly(place);
  }
  carryOn(place);
  return { ok: true };
}

/** Operations and the timer race on the run: whichever comes second finds that the wait is over. */
export function operate(decision: Decision, id: string, operation: Operation, isHeld = false): Operated {
  const { owner, step = '' } = addressOf(id);
  const operated = withRun(decision, owner, (turn) => {
    enforceLimits(turn);
    const place = turn.place(step);
    if (
      isHeld &&
      place?.status === 'in_progress' &&
      id === heldId({ run: owner, step, number: place.seen?.attempts ?? 0 })
    ) {
      return cancelHeld(place, operation);
    }
    const wait = place?.seen?.parked === 'wait' && waitId(place) === id ? place.state.wait : undefined;
    return place && wait && apply(place, wait, operation);
  });
  return operated ?? TOO_LATE;
}
