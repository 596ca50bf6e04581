import type { Instant } from '@morrow/time';

/** Attempts in memory, soonest due first. `Array.shift` would move every one of a burst's tens of thousands for each call. */
export class DueQueue<T> {
  private items: T[] = [];
  private head = 0;

  constructor(private readonly dueAtOf: (item: T) => Instant) {}

  get length(): number {
    return this.items.length - this.head;
  }

  at(index: number): T | undefined {
    return this.items[this.head + index];
  }

  /** Infinity beyond the end. */
  dueAt(index: number): Instant {
    const item = this.at(index);
    return item ? this.dueAtOf(item) : Infinity;
  }

  first(count: number): T[] {
    return this.items.slice(this.head, this.head + count);
  }

  add(arrivals: readonly T[]): void {
    let inOrder = true;
    for (const item of arrivals) {
      inOrder &&= this.length === 0 || this.dueAt(this.length - 1) <= this.dueAtOf(item);
      this.items.push(item);
    }
    if (!inOrder) this.reset(this.first(this.length).sort((a, b) => this.dueAtOf(a) - this.dueAtOf(b)));
  }

  drop(count: number): void {
    this.head += count;
    // Those that have left no longer count against the executor's memory, so few may linger.
    if (8 * this.head >= this.length) this.reset(this.first(this.length));
  }

  /** Answers with all but the first `keep`. */
  cut(keep: number): T[] {
    return this.items.splice(this.head + keep);
  }

  /** Answers with those that were still in the queue. */
  remove(unwanted: ReadonlySet<T>): T[] {
    const all = this.first(this.length);
    this.reset(all.filter((item) => !unwanted.has(item)));
    return all.filter((item) => unwanted.has(item));
  }

  private reset(items: T[]): void {
    this.items = items;
    this.head = 0;
  }
}
