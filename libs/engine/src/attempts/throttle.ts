import type { Outcome } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { retryAfterMs } from './retry-after.js';

/**
 * One throttle key. An attempt takes a slot as it begins, and the slot frees `per` after the attempt has ended. The
 * receiver saw the attempt somewhere between the two, so no delay on the way can crowd more than `limit` into a span.
 */
export interface ThrottleState {
  /** The slots of attempts that have not ended. */
  running: number;
  /** The slots of attempts that have, soonest first. */
  cooling: readonly (readonly [freesAt: Instant, slots: number])[];
  /** Nothing begins before this instant. */
  heldUntil: Instant;
}

/** The end of an attempt that reached, or may have reached, the receiver. */
export interface SlotUse {
  endedAt: Instant;
  perMs: number;
  outcome?: Outcome;
}

export const IDLE_THROTTLE: ThrottleState = { running: 0, cooling: [], heldUntil: 0 };

const MOST_COOLING_ENTRIES = 1024;

export const takenSlots = (state: ThrottleState, now: Instant): number =>
  state.cooling.reduce((sum, [freesAt, slots]) => (freesAt > now ? sum + slots : sum), state.running);

/** How many attempts may begin at `now`. */
export function freeSlots(state: ThrottleState, limit: number, now: Instant): number {
  return now < state.heldUntil ? 0 : Math.max(0, limit - takenSlots(state, now));
}

/** The first instant from `now` on at which an attempt may begin; undefined when a running one has to end first. */
export function throttleOpensAt(state: ThrottleState, limit: number, now: Instant): Instant | undefined {
  let taken = state.cooling.reduce((sum, [, slots]) => sum + slots, state.running);
  let at = Math.max(now, state.heldUntil);
  for (const [freesAt, slots] of state.cooling) {
    if (taken < limit) break;
    taken -= slots;
    at = Math.max(at, freesAt);
  }
  return taken < limit ? at : undefined;
}

/** From when the state is as good as `IDLE_THROTTLE`; undefined while an attempt is running. */
export function throttleIdleAt(state: ThrottleState): Instant | undefined {
  return state.running > 0 ? undefined : Math.max(state.heldUntil, state.cooling.at(-1)?.[0] ?? 0);
}

export function takeSlots(state: ThrottleState, count: number, now: Instant): ThrottleState {
  return { ...state, running: state.running + count, cooling: state.cooling.filter(([freesAt]) => freesAt > now) };
}

/** Frees at once the slots of attempts that never began. */
export function returnSlots(state: ThrottleState, count: number): ThrottleState {
  return { ...state, running: state.running - count };
}

/** Starts the slots cooling. A refusal with `Retry-After` holds the whole key. */
export function endSlots(state: ThrottleState, uses: readonly SlotUse[]): ThrottleState {
  const slotsAt = new Map(state.cooling);
  let { heldUntil } = state;
  for (const { endedAt, perMs, outcome } of uses) {
    slotsAt.set(endedAt + perMs, (slotsAt.get(endedAt + perMs) ?? 0) + 1);
    if (outcome?.kind !== 'answered' || outcome.status < 400) continue;
    const waitMs = retryAfterMs(outcome.headers['retry-after'], endedAt);
    if (waitMs !== undefined) heldUntil = Math.max(heldUntil, endedAt + waitMs);
  }
  const cooling = coarsen([...slotsAt].sort(([a], [b]) => a - b));
  return { running: state.running - uses.length, cooling, heldUntil };
}

/** Keeps the state small under a large limit by letting close neighbours free together, at the later instant. */
function coarsen(cooling: ThrottleState['cooling']): ThrottleState['cooling'] {
  for (let grainMs = 2; cooling.length > MOST_COOLING_ENTRIES; grainMs *= 2) {
    const grains = new Map<number, readonly [Instant, number]>();
    for (const [freesAt, slots] of cooling) {
      const grain = Math.floor(freesAt / grainMs);
      grains.set(grain, [freesAt, slots + (grains.get(grain)?.[1] ?? 0)]);
    }
    cooling = [...grains.values()];
  }
  return cooling;
}
