import { isJsonObject, type Json } from '@morrow/json';
import type { Instant } from '@morrow/time';
import type { WebhookDocument } from '@morrow/workflow';
import { formOf, jsonOf, requestBodyOf } from '../formats/text.js';
import type { SourceInput } from '../input.js';
import { isSame, type HookRequest, type Scheme } from './scheme.js';
import { schemeOf } from './schemes.js';

/** The vendors' own libraries allow as much. */
const TOLERANCE_SECONDS = 300;
const CREDENTIALS = ['authorization', 'proxy-authorization', 'cookie'];

const without = <T>(fields: Record<string, T>, names: readonly string[]): Record<string, T> =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/** The side of a source that takes requests. */
export class Webhook {
  readonly scheme: Scheme;
  /** The names of the secrets, of which any will do. */
  readonly secrets: readonly string[];

  constructor(private readonly document: WebhookDocument) {
    this.scheme = schemeOf(document);
    this.secrets = [document.secret].flat();
  }

  /** Why the request is not to be believed, if it is not. */
  doubt(request: HookRequest, secrets: readonly string[], now: Instant): string | undefined {
    const proof = this.scheme.proofOf(request);
    const expected = secrets.flatMap((secret) => proof.expected(secret));
    if (!proof.offered.some((offered) => expected.some((each) => isSame(offered, each)))) {
      return "The request's signature or token is missing, or is not made with a secret of this source.";
    }
    const isFresh = proof.sentAt === undefined || Math.abs(Number(proof.sentAt) - now / 1000) <= TOLERANCE_SECONDS;
    return isFresh ? undefined : `The request's timestamp is more than ${TOLERANCE_SECONDS} seconds from the present.`;
  }

  /** Without whatever would let somebody else pass for its sender. */
  inputOf({ url, headers, body }: HookRequest, id: string): SourceInput {
    const query = formOf(url.replace(/^[^?]*\??/, ''));
    return {
      id,
      body,
      headers: without(headers, [...CREDENTIALS, ...this.scheme.proofIn]),
      query: this.document.verify === 'token' ? without(query, ['token']) : query,
    };
  }

  bodyOf({ body: bytes, headers }: SourceInput): Json {
    const body = bytes ? requestBodyOf(bytes, headers['content-type']) : {};
    const isWrapped = this.scheme.hasPayload && isJsonObject(body) && Object.keys(body).length === 1;
    return isWrapped && typeof body.payload === 'string' ? jsonOf(body.payload) : (body ?? {});
  }
}
