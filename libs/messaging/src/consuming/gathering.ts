/** A pause is only worth its delay when it is likely to collect this many messages. */
const WORTHWHILE = 5;

/** Each firing costs a transaction at every hop, so timers that follow each other closely go together. */
export const TIMERS_GATHER_MS = 10;

/** Decides how long a consumer lets messages gather. A lone message, or a chain of them, never waits. */
export class Gathering {
  /** About how many messages arrive in one `gatherMs`. */
  private load = 0;
  private beganAt = -Infinity;
  private full = false;

  constructor(private readonly gatherMs: number) {}

  began(count: number, full: boolean, now: number): void {
    if (this.gatherMs === 0) return;
    this.load = this.load * Math.exp((this.beganAt - now) / this.gatherMs) + count;
    this.beganAt = now;
    this.full = full;
  }

  pauseMs(now: number): number {
    return this.full || this.load < WORTHWHILE ? 0 : Math.max(0, this.beganAt + this.gatherMs - now);
  }
}
