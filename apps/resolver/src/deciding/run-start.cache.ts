import type { RunStart } from '@morrow/engine';

const MOST_CHARACTERS = 8 * 1024 * 1024;

/** The events of recent runs, so that a loop's 10,000 wakes, or a `cancelOn`'s many offers, read and parse one once. */
export class RunStartCache {
  private readonly runStarts = new Map<string, { runStart: RunStart; size: number }>();
  private size = 0;

  get(run: string): RunStart | undefined {
    return this.runStarts.get(run)?.runStart;
  }

  add(run: string, text: string): RunStart {
    const known = this.get(run);
    if (known) return known;
    const runStart = JSON.parse(text) as RunStart;
    this.runStarts.set(run, { runStart, size: text.length });
    this.size += text.length;
    for (const [oldest, { size }] of this.runStarts) {
      if (this.size <= MOST_CHARACTERS) break;
      this.runStarts.delete(oldest);
      this.size -= size;
    }
    return runStart;
  }
}
