import type { Held } from './lane.js';

/** Claimed attempts, oldest first. `Array.shift` would move every one of a burst's tens of thousands for each call. */
export class HeldQueue {
  private items: Held[] = [];
  private head = 0;

  get length(): number {
    return this.items.length - this.head;
  }

  at(index: number): Held | undefined {
    return this.items[this.head + index];
  }

  first(count: number): Held[] {
    return this.items.slice(this.head, this.head + count);
  }

  add(arrivals: readonly Held[]): void {
    let inOrder = true;
    for (const held of arrivals) {
      inOrder &&= (this.items.at(-1)?.attempt.dueAt ?? -Infinity) <= held.attempt.dueAt;
      this.items.push(held);
    }
    if (!inOrder) this.reset(this.first(this.length).sort((a, b) => a.attempt.dueAt - b.attempt.dueAt));
  }

  dropFirst(): void {
    this.head += 1;
    // Those that have left no longer count against the executor's memory, so few may linger.
    if (8 * this.head >= this.length) this.reset(this.first(this.length));
  }

  /** Answers with all but the first `keep`. */
  cut(keep: number): Held[] {
    return this.items.splice(this.head + keep);
  }

  /** Answers with those that were still in the queue. */
  remove(attempts: ReadonlySet<Held>): Held[] {
    const all = this.first(this.length);
    this.reset(all.filter((held) => !attempts.has(held)));
    return all.filter((held) => attempts.has(held));
  }

  private reset(items: Held[]): void {
    this.items = items;
    this.head = 0;
  }
}
