/** Work this late is part of a burst. A steady load stays well under it, as long as it is kept up with. */
const LATE_MS = 250;
/** Loads are counted over about this long. */
const SPAN_MS = 100;
/** A rush is on above 1,000 late calls a second, and a flood above 20,000 events. */
const RUSH_COUNT = 100;
const FLOOD_COUNT = 2000;
/** What a burst that is seen counts for, which lasts about a quarter of a second. */
const BURST_COUNT = 10 * RUSH_COUNT;
/** A consumer earns its patience back at this share of the time that passes. */
const EARNED_SHARE = 0.5;

/** A count that fades. */
class Load {
  private count = 0;
  private addedAt = 0;

  add(count: number, now: number): void {
    this.count = this.at(now) + count;
    this.addedAt = now;
  }

  at(now: number): number {
    return this.count * Math.exp((this.addedAt - now) / SPAN_MS);
  }
}

/**
 * Whether this process is working through a burst of due waits, or of events. Being late is not enough: the backlog of
 * a slow endpoint is late too, but it leaves the processor free.
 */
export class Rush {
  private readonly late = new Load();
  private readonly intake = new Load();

  /** To be told of each piece of due work as it is taken up. */
  note(latenessMs: number, now = performance.now()): void {
    if (latenessMs >= LATE_MS) this.late.add(1, now);
  }

  /** For whoever can see a burst before its calls are late. */
  begin(now = performance.now()): void {
    this.late.add(BURST_COUNT, now);
  }

  noteEvents(count: number, now = performance.now()): void {
    this.intake.add(count, now);
  }

  isOn(now: number): boolean {
    return this.late.at(now) > RUSH_COUNT;
  }

  isFlooded(now: number): boolean {
    return this.intake.at(now) > FLOOD_COUNT;
  }
}

/** One consumer's allowance for giving way, which keeps a rush that never ends from starving it. */
export class Patience {
  private leftMs: number;
  private countedAt = 0;

  /** `mostMs`: for how long it may give way at a stretch. */
  constructor(private readonly mostMs: number) {
    this.leftMs = mostMs;
  }

  /** Takes `ms` from the allowance, if it has that much. */
  spend(ms: number, now: number): boolean {
    this.leftMs = Math.min(this.mostMs, this.leftMs + Math.max(0, now - this.countedAt) * EARNED_SHARE);
    this.countedAt = now;
    if (this.leftMs < ms) return false;
    this.leftMs -= ms;
    this.countedAt += ms;
    return true;
  }
}
