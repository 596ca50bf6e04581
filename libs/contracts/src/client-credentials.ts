import { Masker } from './masker.js';
import type { Token } from './shared-token.js';

export interface ClientCredentials {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  audience?: string;
}

export interface TokenAnswer {
  status: number;
  body: string;
  retryAfter?: string;
}

/** Posts to the token URL, and follows no redirect. */
export type PostForToken = (headers: Record<string, string>, body: string) => Promise<TokenAnswer>;

/** The message says what the token URL answered, and holds no secret. */
export class NoToken extends Error {
  constructor(
    message: string,
    readonly retryable: boolean,
    readonly retryAfter?: string,
  ) {
    super(message);
  }
}

/** For a token whose issuer does not say. */
const USUAL_LIFE_S = 120;
const LONGEST_REASON = 300;
const PASSING_ERRORS = new Set<unknown>(['temporarily_unavailable', 'server_error', 'slow_down']);
/** The client was recognised, so naming it in another way would not help. */
const ERRORS_OF_THE_GRANT = new Set<unknown>(['invalid_scope', 'invalid_target', 'unsupported_grant_type']);

export const basicAuthorization = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

function membersOf(body: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return {};
  }
}

/** Asks for tokens by RFC 6749, 4.4. Issuers differ in how a client must name itself, so it finds out. */
export class TokenIssuer {
  /** An Authorization header, or nothing for the id and secret in the form. The way that last worked comes first. */
  private ways: (string | undefined)[];

  constructor(
    private readonly credentials: ClientCredentials,
    private readonly post: PostForToken,
  ) {
    const { clientId, clientSecret } = credentials;
    // The RFC wants the two form-encoded inside the header, and many issuers do not decode them.
    const encoded = basicAuthorization(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
    this.ways = [...new Set([encoded, undefined, basicAuthorization(clientId, clientSecret)])];
  }

  /** @throws NoToken, or what `post` throws. */
  async request(): Promise<Token> {
    const answers = new Set<string>();
    const noToken = (retryable: boolean, retryAfter?: string): NoToken =>
      new NoToken(`it answered ${[...answers].join(', and then ')}`, retryable, retryAfter);
    for (const way of this.ways) {
      const { status, body, retryAfter } = await this.ask(way);
      const members = membersOf(body);
      const { access_token: value, expires_in: life, error } = members;
      if (status < 300 && typeof value === 'string' && /^[!-~]+$/.test(value)) {
        this.ways = [...new Set([way, ...this.ways])];
        return { value, lifeMs: (Number(life) > 0 ? Math.max(1, Number(life)) : USUAL_LIFE_S) * 1000 };
      }
      answers.add(`${status} ${this.reasonIn(status, members)}`.trim());
      if (status === 408 || status === 429 || status >= 500 || PASSING_ERRORS.has(error))
        throw noToken(true, retryAfter);
      const mayBeTheWay = [400, 401, 403].includes(status) || error === 'invalid_client';
      if (!mayBeTheWay || ERRORS_OF_THE_GRANT.has(error)) break;
    }
    throw noToken(false);
  }

  private ask(authorization: string | undefined): Promise<TokenAnswer> {
    const { clientId, clientSecret, scope, audience } = this.credentials;
    const form = new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
      ...(!authorization && { client_id: clientId, client_secret: clientSecret }),
    });
    const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' };
    return this.post({ ...headers, ...(authorization && { authorization }) }, form.toString());
  }

  /** Only the members that explain: the rest of the answer could hold a token. */
  private reasonIn(status: number, { error, error_description, message }: Record<string, unknown>): string {
    if (status >= 300 && status < 400) return '(a redirect, which is not followed)';
    const said = [error, error_description ?? message].filter((part) => typeof part === 'string').join(': ');
    if (said === '') return status < 300 ? 'without a usable access_token' : '';
    const masker = new Masker([this.credentials.clientSecret, ...this.ways.filter((way) => way !== undefined)]);
    const line = masker.text(said).replace(/[\p{C}\s]+/gu, ' ');
    return [...line]
      .slice(0, LONGEST_REASON)
      .join('')
      .replace(/[. ]+$/, '');
  }
}
