import type { Timer, TimerOrder } from '@morrow/contracts';
import { earlier, FIRST, isBefore, type Position, startOf } from './position.js';
import { Wheel } from './wheel.js';

export type ReadPage = (from: Position, before: number, limit: number) => Promise<TimerOrder[]>;

/**
 * The front of the table, in memory. Every stored timer before `cursor` is in the wheel or has been taken from it, and
 * the others are left to a later load. Loads begin at the cursor, so they never cross the index entries of deleted rows.
 */
export class Window {
  readonly wheel: Wheel;
  cursor = FIRST;
  /** How far the load under way may move the cursor. */
  private ceiling = FIRST;

  constructor(
    capacity: number,
    private readonly pageSize: number,
    /** Told of each timer that asked for a warning, as it enters the wheel. */
    private readonly onNear: (timer: Timer) => void,
  ) {
    this.wheel = new Wheel(capacity);
  }

  get hasRoom(): boolean {
    return this.wheel.size + this.pageSize <= this.wheel.capacity;
  }

  /** Call it after the timer's row is committed: a load that begins later sees the row, and one under way may not. */
  offer(timer: TimerOrder): void {
    if (isBefore(timer, this.cursor)) this.admit(timer);
    else this.ceiling = earlier(this.ceiling, timer);
  }

  /** Loads one page of the timers due before `before`. */
  async load(before: number, read: ReadPage, wanted: (timer: Timer) => boolean): Promise<void> {
    this.ceiling = startOf(before);
    // The extra row is where the next page begins.
    const page = await read(this.cursor, before, this.pageSize + 1);
    const next = page.length > this.pageSize ? page.pop() : undefined;
    for (const timer of page) if (wanted(timer)) this.admit(timer);
    this.cursor = next ? earlier(this.ceiling, next) : this.ceiling;
  }

  private admit({ workspace, id, generation, dueAt, warn }: TimerOrder): void {
    const timer = { workspace, id, generation, dueAt };
    if (!this.wheel.add(timer)) return;
    const evicted = this.wheel.evict();
    if (warn && evicted !== timer) this.onNear(timer);
    if (!evicted) return;
    this.cursor = earlier(this.cursor, evicted);
    this.ceiling = earlier(this.ceiling, evicted);
  }
}
