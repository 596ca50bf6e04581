import { Quota } from '@morrow/messaging';
import type { Instant } from '@morrow/time';
import { Wheel } from './wheel.js';

/** A wheel for each workspace, so that one's flood stands in front of no other's timer. */
export class Wheels<T> {
  size = 0;
  private readonly wheels = new Map<string, Wheel<T>>();
  private readonly quota: Quota;

  constructor(capacity: number) {
    this.quota = new Quota(capacity);
  }

  /** The workspace has room for pages that begin before this instant: when it is full, for those sooner than all it has. */
  roomBefore(workspace: string): Instant {
    return this.quota.allows(workspace, 1) ? Infinity : (this.wheels.get(workspace)?.nextDueAt ?? Infinity);
  }

  /** The workspaces that are full, each with its `roomBefore`. */
  full(): [string, Instant][] {
    return [...this.wheels.keys()]
      .map((name): [string, Instant] => [name, this.roomBefore(name)])
      .filter(([, at]) => at < Infinity);
  }

  add(workspace: string, dueAt: Instant, item: T): void {
    let wheel = this.wheels.get(workspace);
    if (!wheel) this.wheels.set(workspace, (wheel = new Wheel()));
    wheel.add(dueAt, item);
    this.count(workspace, 1);
  }

  nextDueAt(isHeld: (workspace: string) => boolean): Instant {
    let soonest = Infinity;
    for (const [name, { nextDueAt = Infinity }] of this.wheels)
      if (nextDueAt < soonest && !isHeld(name)) soonest = nextDueAt;
    return soonest;
  }

  /** About `limit` that are due by `now`: an equal share for each workspace, its oldest first. */
  takeDue(now: Instant, limit: number, isHeld: (workspace: string) => boolean): T[] {
    const ready = [...this.wheels].filter(([name, { nextDueAt = Infinity }]) => nextDueAt <= now && !isHeld(name));
    return ready.flatMap(([name, wheel]) => {
      const due = wheel.takeDue(now, Math.ceil(limit / ready.length));
      this.count(name, -due.length);
      if (wheel.size === 0) this.wheels.delete(name);
      return due;
    });
  }

  private count(workspace: string, change: number): void {
    this.size += change;
    this.quota.add(workspace, change);
  }
}
