export interface Token {
  value: string;
  lifeMs: number;
}

export interface TokenKeeping {
  /** For how long after it was asked for a token is handed out. */
  keepMs(token: Token): number;
  /** For how long a failure is the answer to all who ask. By default only those who waited for it get it. */
  pauseMs?(error: unknown): number;
}

/** One token for all who ask, and one request for it at a time. */
export class SharedToken {
  private latest?: Promise<Token>;
  private held?: Token;
  private goodUntil = 0;

  constructor(
    private readonly request: () => Promise<Token>,
    private readonly keeping: TokenKeeping,
  ) {}

  get(): Promise<Token> {
    return this.latest && Date.now() < this.goodUntil ? this.latest : this.replace();
  }

  /** Whether it is the latest, and no other has been asked for. */
  holds(token: Token): boolean {
    return token === this.held;
  }

  /** Asks for a new one, however good the last still is. */
  replace(): Promise<Token> {
    return (this.latest = this.renew());
  }

  private async renew(): Promise<Token> {
    const askedAt = Date.now();
    this.held = undefined;
    this.goodUntil = Infinity;
    try {
      this.held = await this.request();
      this.goodUntil = askedAt + this.keeping.keepMs(this.held);
      return this.held;
    } catch (error) {
      this.goodUntil = Date.now() + (this.keeping.pauseMs?.(error) ?? 0);
      throw error;
    }
  }
}
