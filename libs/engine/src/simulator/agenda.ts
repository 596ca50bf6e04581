import type { Timer } from '@morrow/contracts';
import type { ArmedTimer } from '../state/timer.js';
import { Heap } from './heap.js';

/** The armed timers, oldest first: the simulator's stand-in for the timer service. */
export class Agenda {
  readonly armed = new Map<string, ArmedTimer>();
  /** A timer that was disarmed is dropped when it surfaces. */
  private readonly heap = new Heap<ArmedTimer>();

  /** How many timers it holds, armed or not. */
  get size(): number {
    return this.heap.size;
  }

  /** The oldest timer. It stays armed until a decision disarms it. */
  get next(): ArmedTimer | undefined {
    const { heap, armed } = this;
    while (heap.first && armed.get(heap.first.item.id) !== heap.first.item) heap.take();
    return heap.first?.item;
  }

  arm(timer: ArmedTimer): void {
    this.armed.set(timer.id, timer);
    // A wait that ends exactly at its `notAfter` still begins, so expiries go last.
    if (!timer.silent) this.heap.add(timer, timer.dueAt, timer.id.endsWith('~expiry') ? 1 : 0);
  }

  disarm({ id, generation }: Timer): void {
    if (this.armed.get(id)?.generation === generation) this.armed.delete(id);
  }
}
