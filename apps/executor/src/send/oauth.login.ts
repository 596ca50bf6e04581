import { setTimeout as sleep } from 'node:timers/promises';
import {
  NoToken,
  SharedToken,
  TokenIssuer,
  type ClientCredentials,
  type Outcome,
  type Token,
  type TokenAnswer,
} from '@morrow/contracts';
import { retryAfterMs } from '@morrow/engine';
import type { Connections } from './connections.js';
import { exchange } from './exchange.js';
import { failure, Refused } from './failure.js';

/** Under an attempt's usual time-out, so that a silent token URL is named as the cause. */
const ANSWER_MS = 15_000;
const RENEW_AHEAD_MS = 60_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 300_000;
const BETWEEN_REPLACEMENTS_MS = 1000;
/** While the replacement of a refused token is refused too, a third would fare no better. */
const FUTILE_FOR_MS = 10_000;

/** Makes the call with a token, in what is left of its time. */
type Send = (token: string, spentMs: number) => Promise<Outcome>;

/** One stored secret's client credentials, and the token that all its calls share. */
export class OAuthLogin {
  private readonly url: URL;
  private readonly shared: SharedToken;
  private readonly accepted = new WeakSet<Token>();
  private replacedAt = -Infinity;
  private failures = 0;

  constructor(
    readonly name: string,
    credentials: ClientCredentials,
    private readonly connections: Connections,
  ) {
    this.url = new URL(credentials.tokenUrl);
    const issuer = new TokenIssuer(credentials, (headers, body) => this.post(headers, body));
    const request = async (): Promise<Token> => {
      const token = await issuer.request();
      this.failures = 0;
      return token;
    };
    this.shared = new SharedToken(request, {
      keepMs: ({ lifeMs }) => Math.max(lifeMs / 2, lifeMs - RENEW_AHEAD_MS),
      pauseMs: (error) => this.pauseAfter(error),
    });
  }

  /** Sends once more, with another token, after a 401. `timeoutMs` is for all of it. */
  async call(timeoutMs: number, send: Send): Promise<Outcome> {
    const beganAt = performance.now();
    const inTime = async (token: Promise<Token>): Promise<Token> => {
      let timer: NodeJS.Timeout | undefined;
      const late = new Promise<never>((_, reject) => {
        const giveUp = (): void => reject(new NoToken(`none came within the attempt's ${timeoutMs} ms`, true));
        timer = setTimeout(giveUp, Math.max(0, beganAt + timeoutMs - performance.now()));
      });
      return Promise.race([token, late]).finally(() => clearTimeout(timer));
    };
    const sendWith = async (token: Token): Promise<Outcome> => {
      const outcome = await send(token.value, performance.now() - beganAt);
      if (outcome.kind === 'answered' && outcome.status !== 401) this.accepted.add(token);
      return outcome;
    };
    try {
      const token = await inTime(this.shared.get());
      const outcome = await sendWith(token);
      if (outcome.kind !== 'answered' || outcome.status !== 401) return outcome;
      const next = await inTime(this.replace(token));
      return next === token ? outcome : await sendWith(next);
    } catch (error) {
      if (!(error instanceof NoToken || error instanceof Refused)) throw error;
      const message = `The secret ${this.name} got no token from ${this.url.host}: ${error.message.replace(/\.?$/, '.')}`;
      return error instanceof Refused
        ? failure(error.code, message, false)
        : failure('login_failed', message, error.retryable);
    }
  }

  /** Of all who were refused with one token, the first has it replaced. It stays if that is of no use. */
  private async replace(refused: Token): Promise<Token> {
    const sinceMs = performance.now() - this.replacedAt;
    if (this.shared.holds(refused) && (this.accepted.has(refused) || sinceMs >= FUTILE_FOR_MS)) {
      // Calls that are accepted go on with the token meanwhile.
      if (sinceMs < BETWEEN_REPLACEMENTS_MS) await sleep(BETWEEN_REPLACEMENTS_MS - sinceMs);
      if (this.shared.holds(refused)) {
        this.replacedAt = performance.now();
        return this.shared.replace();
      }
    }
    return this.shared.get();
  }

  private pauseAfter(error: unknown): number {
    const askedMs = (error instanceof NoToken && retryAfterMs(error.retryAfter, Date.now())) || 0;
    const ownMs = FIRST_PAUSE_MS * 2 ** this.failures++;
    return Math.max(Math.min(ownMs, LONGEST_PAUSE_MS), Math.min(askedMs, LONGEST_RETRY_AFTER_MS));
  }

  private async post(headers: Record<string, string>, body: string): Promise<TokenAnswer> {
    const { origin, pathname, search } = this.url;
    const outcome = await exchange(this.connections, {
      origin,
      options: { method: 'POST', path: pathname + search, headers: { ...headers, 'user-agent': 'Morrow' }, body },
      timeoutMs: ANSWER_MS,
      mayResend: true,
      // The token is for every attempt that waits, whatever becomes of the one that asked.
      permitted: () => true,
    });
    if (outcome.kind === 'answered') return { ...outcome, retryAfter: outcome.headers['retry-after'] };
    throw outcome.retryable ? new NoToken(outcome.message, true) : new Refused(outcome.code, outcome.message);
  }
}
