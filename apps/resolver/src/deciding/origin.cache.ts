import type { Origin } from '@morrow/engine';

const MOST_CHARACTERS = 8 * 1024 * 1024;

/** The events of recent runs, so that a loop's 10,000 wakes, or a `cancelOn`'s many offers, read and parse one once. */
export class OriginCache {
  private readonly origins = new Map<string, { origin: Origin; size: number }>();
  private size = 0;

  get(run: string): Origin | undefined {
    return this.origins.get(run)?.origin;
  }

  add(run: string, text: string): Origin {
    const known = this.get(run);
    if (known) return known;
    const origin = JSON.parse(text) as Origin;
    this.origins.set(run, { origin, size: text.length });
    this.size += text.length;
    for (const [oldest, { size }] of this.origins) {
      if (this.size <= MOST_CHARACTERS) break;
      this.origins.delete(oldest);
      this.size -= size;
    }
    return origin;
  }
}
