/** Work this late is part of a burst. */
const LATE_MS = 20;
/** A rush is on while late work comes at about this much in this time, or more. */
const RUSH = { count: 100, spanMs: 100 };
/** A consumer may give way for this long at a stretch, and earns that back at this share of the time that passes. */
const PATIENCE = { mostMs: 5000, share: 0.5 };

/**
 * Whether this process is working through a burst of due waits. Being late is not enough: the backlog of a slow
 * endpoint is late too, but it leaves the processor free.
 */
export class Rush {
  private load = 0;
  private notedAt = 0;

  /** To be told of due work as it is taken up. */
  note(latenessMs: number, count = 1, now = performance.now()): void {
    if (latenessMs < LATE_MS) return;
    this.load = this.loadAt(now) + count;
    this.notedAt = now;
  }

  isOn(now: number): boolean {
    return this.loadAt(now) > RUSH.count;
  }

  private loadAt(now: number): number {
    return this.load * Math.exp((this.notedAt - now) / RUSH.spanMs);
  }
}

/** One consumer's allowance for giving way, which keeps a rush that never ends from starving it. */
export class Patience {
  private leftMs = PATIENCE.mostMs;
  private countedAt = 0;

  /** Takes `ms` from the allowance, if it has that much. */
  spend(ms: number, now: number): boolean {
    this.leftMs = Math.min(PATIENCE.mostMs, this.leftMs + Math.max(0, now - this.countedAt) * PATIENCE.share);
    this.countedAt = now;
    if (this.leftMs < ms) return false;
    this.leftMs -= ms;
    this.countedAt += ms;
    return true;
  }
}
