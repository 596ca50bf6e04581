import type { Timer } from '@morrow/contracts';
import { identityOf } from './position.js';

interface Entry {
  timer: Timer;
  identity: string;
  /** Its due time, or later when it is snoozed; undefined once it is disarmed. */
  firesAt: number | undefined;
}

export interface Fired {
  /** When the first of them was to fire. */
  firesAt: number;
  due: Timer[];
  snoozed: Timer[];
}

/** The timers of the next few seconds, in one slot for each millisecond that has any. */
export class Wheel {
  /** A disarmed timer keeps its place, and counts here, until its slot is reached. */
  size = 0;
  private readonly slots = new Map<number, Entry[]>();
  /** The slots' instants, ascending. */
  private readonly instants: number[] = [];
  private readonly armed = new Map<string, Entry>();

  constructor(readonly capacity: number) {}

  get nextDueAt(): number | undefined {
    return this.instants[0];
  }

  /** False when it has the timer already. */
  add(timer: Timer): boolean {
    const identity = identityOf(timer);
    if (this.armed.has(identity)) return false;
    const entry = { timer, identity, firesAt: timer.dueAt };
    this.armed.set(identity, entry);
    this.slotAt(timer.dueAt).push(entry);
    this.size += 1;
    return true;
  }

  disarm(timer: Timer): void {
    const entry = this.armed.get(identityOf(timer));
    if (entry) this.forget(entry);
  }

  snooze(timer: Timer, until: number): void {
    const entry = this.armed.get(identityOf(timer));
    if (entry) entry.firesAt = until;
  }

  /** Removes a timer if it is snoozed, so that it can be added afresh. */
  dropSnoozed(timer: Timer): void {
    const entry = this.armed.get(identityOf(timer));
    if (entry && entry.firesAt !== timer.dueAt) this.forget(entry);
  }

  /** Removes up to `limit` timers that are to fire by `now`, oldest first. */
  takeDue(now: number, limit: number): Fired {
    const fired: Fired = { firesAt: this.nextDueAt ?? now, due: [], snoozed: [] };
    for (let room = limit; room > 0; room = limit - fired.due.length - fired.snoozed.length) {
      const instant = this.instants[0];
      if (instant === undefined || instant > now) break;
      const slot = this.slotAt(instant);
      for (const entry of slot.splice(0, room)) {
        const { timer, firesAt } = entry;
        if (firesAt !== undefined && firesAt > instant) this.slotAt(firesAt).push(entry);
        else if (this.remove(entry)) (firesAt === timer.dueAt ? fired.due : fired.snoozed).push(timer);
      }
      if (slot.length) continue;
      this.slots.delete(instant);
      this.instants.shift();
    }
    return fired;
  }

  /** When it holds too many, one of the latest has to go. Answers that timer, unless it was disarmed. */
  evict(): Timer | undefined {
    if (this.size <= this.capacity) return undefined;
    const instant = this.instants.at(-1) ?? 0;
    const slot = this.slotAt(instant);
    const entry = slot.pop();
    if (!slot.length) {
      this.slots.delete(instant);
      this.instants.pop();
    }
    return entry && this.remove(entry) ? entry.timer : undefined;
  }

  /** For an entry that has left its slot. Answers whether it was armed. */
  private remove(entry: Entry): boolean {
    this.size -= 1;
    if (entry.firesAt === undefined) return false;
    this.forget(entry);
    return true;
  }

  private forget(entry: Entry): void {
    entry.firesAt = undefined;
    this.armed.delete(entry.identity);
  }

  private slotAt(instant: number): Entry[] {
    let slot = this.slots.get(instant);
    if (!slot) {
      this.slots.set(instant, (slot = []));
      this.instants.splice(this.instants.findLastIndex((other) => other < instant) + 1, 0, instant);
    }
    return slot;
  }
}
