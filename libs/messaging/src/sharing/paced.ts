const RETRY_MS = 500;

/** Bookkeeping that many requests can share: it runs at once after a quiet spell, and otherwise once a gap. */
export class Paced {
  private wanted = false;
  private stopped = false;
  private nextAt = 0;
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;

  constructor(
    private readonly gapMs: number,
    private readonly work: () => Promise<void>,
  ) {}

  request(): void {
    this.wanted = true;
    if (this.running || this.timer || this.stopped) return;
    this.timer = setTimeout(
      () => {
        // A failure asks for another run, and an outage is reported by those who meet it on the main path.
        this.flush().catch(() => undefined);
      },
      Math.max(0, this.nextAt - performance.now()),
    );
  }

  /** Does now whatever has been requested so far. */
  async flush(): Promise<void> {
    while (this.running) await this.running.catch(() => undefined);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.wanted) return;
    this.wanted = false;
    this.nextAt = performance.now() + this.gapMs;
    try {
      await (this.running = this.work());
    } catch (error) {
      this.wanted = true;
      this.nextAt = performance.now() + RETRY_MS;
      throw error;
    } finally {
      this.running = undefined;
      if (this.wanted) this.request();
    }
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }
}
