import { Injectable } from '@nestjs/common';
import { Database, type Tx } from '@morrow/database';
import { freeSlots, takenSlots, takeSlots, throttleIdleAt, throttleOpensAt } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { Signals } from '../attempts/signals.js';
import {
  deleteThrottles,
  lockDueThrottles,
  lockWaiters,
  nextThrottleDueAt,
  passWaiters,
  saveThrottles,
  type ChangedThrottle,
  type StoredThrottle,
  type Waiter,
} from '../attempts/throttles.store.js';

const THROTTLES_AT_ONCE = 100;
const WAITERS_AT_ONCE = 200;
/** The executor that changes a throttle also tends it. This bounds the delay when that one has gone. */
const LONGEST_SLEEP_MS = 2000;
/** A due throttle that could not be locked is in another transaction. */
const LOCKED_PAUSE_MS = 5;

/** Lets the first waiters through in order, each by its own limit, and says when to come back. */
function turn(
  { key, state }: StoredThrottle,
  waiters: readonly Waiter[],
  now: Instant,
): ChangedThrottle & { passed: readonly Waiter[] } {
  const blocked = waiters.findIndex(({ limit }, ahead) => freeSlots(state, limit, now) <= ahead);
  const passed = blocked < 0 ? waiters : waiters.slice(0, blocked);
  const after = takeSlots(state, passed.length, now);
  const next = waiters[blocked];
  if (next) return { key, state: after, passed, dueAt: throttleOpensAt(after, next.limit, now) };
  // More may stand behind those that were read.
  return { key, state: after, passed, dueAt: passed.length > 0 ? now : throttleIdleAt(after) };
}

/** Moves attempts from their throttle's queue to their endpoint's, under the lock of the throttle's row. */
@Injectable()
export class ThrottleRelease {
  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
  ) {}

  async runOnce(): Promise<number> {
    const sleepMs = ((await nextThrottleDueAt(this.database)) ?? Infinity) - this.database.now();
    if (sleepMs > 0) return Math.min(sleepMs, LONGEST_SLEEP_MS);
    return (await this.database.transaction((tx) => this.turnDue(tx))) ? 0 : LOCKED_PAUSE_MS;
  }

  private async turnDue(tx: Tx): Promise<boolean> {
    const now = this.database.now();
    const due = await lockDueThrottles(tx, now, THROTTLES_AT_ONCE);
    if (due.length === 0) return false;
    const waitersOf = new Map<string, Waiter[]>(due.map(({ key }) => [key, []]));
    const taken = due.map(({ key, state }) => ({ key, taken: takenSlots(state, now) }));
    for (const waiter of await lockWaiters(tx, taken, WAITERS_AT_ONCE)) waitersOf.get(waiter.key)?.push(waiter);

    const turns = due.map((throttle) => turn(throttle, waitersOf.get(throttle.key) ?? [], now));
    const isIdle = ({ state }: StoredThrottle): boolean => (throttleIdleAt(state) ?? Infinity) <= now;
    const passed = turns.flatMap((one) => one.passed);
    const inUse = turns.filter((one) => !isIdle(one));
    const idle = turns.filter(isIdle).map(({ key }) => key);
    const queueNames = await passWaiters(tx, passed);
    await saveThrottles(tx, inUse);
    await deleteThrottles(tx, idle);
    tx.afterCommit(() => void this.signals.emit('queued', queueNames));
    return true;
  }
}
