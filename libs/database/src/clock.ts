/** How much faster than the server's this machine's clock is assumed to run, at worst. */
const DRIFT = 1e-4;

/** A lower bound on the database's clock, carried between readings by the monotonic clock. */
export class Clock {
  private reading = -Infinity;
  private readAt = 0;

  constructor(
    private readonly readServer: () => Promise<number>,
    private readonly monotonic: () => number = () => performance.now(),
  ) {}

  now(): number {
    return Math.floor(this.estimate(this.monotonic()));
  }

  /** The server read its clock between the question and the answer, which bounds its time from both sides. */
  async adjust(): Promise<void> {
    const askedAt = this.monotonic();
    const earliest = await this.readServer();
    const answeredAt = this.monotonic();
    const latest = earliest + (answeredAt - askedAt);
    const estimate = this.estimate(answeredAt);
    this.reading = estimate > latest ? earliest : Math.max(estimate, earliest);
    this.readAt = answeredAt;
  }

  private estimate(at: number): number {
    return this.reading + (at - this.readAt) * (1 - DRIFT);
  }
}
