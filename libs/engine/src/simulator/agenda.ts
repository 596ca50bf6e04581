import type { Timer } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { ArmedTimer } from '../state/timer.js';

interface Item {
  timer: ArmedTimer;
  rank: number;
}

/** At one instant, a wait that ends exactly at its `notAfter` still begins, so expiries go last. */
const LAST = 2 ** 40;

const isBefore = (a: Item, b: Item): boolean => (a.timer.dueAt - b.timer.dueAt || a.rank - b.rank) < 0;

/** The armed timers, oldest first: the simulator's stand-in for the timer service. */
export class Agenda {
  readonly armed = new Map<string, ArmedTimer>();
  /** A binary heap. An item whose timer was disarmed is dropped when it surfaces. */
  private readonly heap: Item[] = [];
  private count = 0;

  arm(timer: ArmedTimer): void {
    this.armed.set(timer.id, timer);
    if (timer.silent) return;
    const { heap } = this;
    const item = { timer, rank: this.count++ + (timer.id.endsWith('~expiry') ? LAST : 0) };
    let index = heap.length;
    for (let parent = heap[(index - 1) >> 1]; parent && isBefore(item, parent); parent = heap[(index - 1) >> 1]) {
      heap[index] = parent;
      index = (index - 1) >> 1;
    }
    heap[index] = item;
  }

  disarm({ id, generation }: Timer): void {
    if (this.armed.get(id)?.generation === generation) this.armed.delete(id);
  }

  /** The oldest timer, if it is due by then. It stays armed until a decision disarms it. */
  next(by: Instant): ArmedTimer | undefined {
    for (let top = this.heap[0]; top; top = this.heap[0]) {
      if (this.armed.get(top.timer.id) === top.timer) return top.timer.dueAt <= by ? top.timer : undefined;
      this.dropTop();
    }
    return undefined;
  }

  private dropTop(): void {
    const { heap } = this;
    const item = heap.pop();
    if (!item || heap.length === 0) return;
    let index = 0;
    for (;;) {
      const [left, right] = [heap[2 * index + 1], heap[2 * index + 2]];
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, item)) break;
      heap[index] = child;
      index = 2 * index + (child === left ? 1 : 2);
    }
    heap[index] = item;
  }
}
