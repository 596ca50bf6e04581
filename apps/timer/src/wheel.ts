import type { Timer } from '@morrow/contracts';
import { identityOf } from './position.js';

/** The timers of the next few seconds, in one slot for each millisecond that has any. */
export class Wheel {
  /** A disarmed timer keeps its place, and counts here, until its slot is reached. */
  size = 0;
  private readonly slots = new Map<number, Timer[]>();
  /** The slots' instants, ascending. */
  private readonly instants: number[] = [];
  private readonly armed = new Set<string>();

  constructor(readonly capacity: number) {}

  get nextDueAt(): number | undefined {
    return this.instants[0];
  }

  /** When the wheel is full this answers the timer that had to go, one of the latest, which may be the new one. */
  add(timer: Timer): Timer | undefined {
    const identity = identityOf(timer);
    if (this.armed.has(identity)) return undefined;
    this.armed.add(identity);
    this.slotAt(timer.dueAt).push(timer);
    this.size += 1;
    return this.size > this.capacity ? this.evict() : undefined;
  }

  disarm(timer: Timer): void {
    this.armed.delete(identityOf(timer));
  }

  /** Removes up to `limit` timers that are due at `now`, oldest first. */
  takeDue(now: number, limit: number): Timer[] {
    const due: Timer[] = [];
    while (due.length < limit) {
      const instant = this.instants[0];
      if (instant === undefined || instant > now) break;
      const slot = this.slotAt(instant);
      for (const timer of slot.splice(0, limit - due.length)) {
        this.size -= 1;
        if (this.armed.delete(identityOf(timer))) due.push(timer);
      }
      if (slot.length) continue;
      this.slots.delete(instant);
      this.instants.shift();
    }
    return due;
  }

  private evict(): Timer | undefined {
    const instant = this.instants.at(-1) ?? 0;
    const slot = this.slotAt(instant);
    const timer = slot.pop();
    this.size -= 1;
    if (!slot.length) {
      this.slots.delete(instant);
      this.instants.pop();
    }
    return timer && this.armed.delete(identityOf(timer)) ? timer : undefined;
  }

  private slotAt(instant: number): Timer[] {
    let slot = this.slots.get(instant);
    if (!slot) {
      this.slots.set(instant, (slot = []));
      this.instants.splice(this.instants.findLastIndex((other) => other < instant) + 1, 0, instant);
    }
    return slot;
  }
}
