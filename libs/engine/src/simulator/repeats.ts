import type { MorrowEvent } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

/** Within the retention period, one `source` and `id` count once. */
export class Repeats {
  private readonly seenAt = new Map<string, Instant>();

  constructor(private readonly retentionMs: number) {}

  isRepeat({ source, id }: MorrowEvent, acceptedAt: Instant): boolean {
    const key = JSON.stringify([source, id]);
    const seenAt = this.seenAt.get(key);
    if (seenAt !== undefined && acceptedAt - seenAt <= this.retentionMs) return true;
    this.seenAt.set(key, acceptedAt);
    return false;
  }
}
