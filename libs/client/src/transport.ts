import type { Problem } from './api.generated.js';
import { MorrowError, ProblemError, UnreachableError } from './errors.js';
import { parseJson, stringifyJson } from './json.js';
import { retryAfterMs, withRetries } from './retry.js';
import type { Route } from './route.js';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:7070`. */
  url: string;
  key: string;
  /** How often a request that is safe to repeat is tried again. By default 8, which spans about half a minute. */
  retries?: number;
  /** For each try. By default a minute. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface Exchange {
  params?: Record<string, string | number>;
  query?: Record<string, string | number | boolean | undefined>;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  contentType?: string;
  ifMatch?: string | null;
  ifNoneMatch?: string;
  signal?: AbortSignal;
  /** Whether doing it twice is the same as doing it once. Every GET is. */
  repeatable?: boolean;
}

export interface Tagged<Answer> {
  answer: Answer;
  /** For `ifMatch`. Null for a thing that has none. */
  etag: string | null;
}

/** A URL drops these segments, and the request would reach another route. */
function segment(name: string, value: string | number | undefined): string {
  const text = String(value ?? '');
  if (/^\.{0,2}$/.test(text)) throw new MorrowError(`The ${name} cannot be "${text}".`);
  return encodeURIComponent(text);
}

function answerOf(response: Response, text: string): unknown {
  const { ok, status, headers } = response;
  if (status === 204) return undefined;
  const type = headers.get('content-type') ?? '';
  if (ok && type.startsWith('application/json')) return parseJson(text);
  const problem = type.startsWith('application/problem+json')
    ? (parseJson(text) as Problem)
    : { status, code: 'unexpected_answer', detail: `The answer, with status ${status}, did not come from Morrow.` };
  throw new ProblemError(problem, retryAfterMs(headers.get('retry-after')));
}

export class Transport {
  // Truly private, so that logging a client does not print its key.
  readonly #options: ClientOptions;
  readonly #base: URL;

  constructor(options: ClientOptions) {
    const key = options.key.trim();
    if (!/^[!-~]+$/.test(key)) throw new MorrowError('A key is one word of ASCII letters, digits and punctuation.');
    if (!/^https?:\/\//i.test(options.url.trim()))
      throw new MorrowError('The URL must start with http:// or https://.');
    this.#options = { ...options, key };
    this.#base = new URL(options.url.trim().replace(/\/?$/, '/'));
  }

  async exchange(route: Route, exchange: Exchange): Promise<unknown> {
    return (await this.tagged(route, exchange)).answer;
  }

  async tagged(route: Route, exchange: Exchange): Promise<Tagged<unknown>> {
    const { params, query = {}, body, signal, repeatable } = exchange;
    const [method = '', template = ''] = route.split(' /');
    const url = new URL(
      template.replace(/\{(\w+)\}/g, (_whole, name: string) => segment(name, params?.[name])),
      this.#base,
    );
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const headers: Record<string, string> = { authorization: `Bearer ${this.#options.key}` };
    // What a proxy has kept from the caller is null, and must not turn into a write without a condition.
    if (exchange.ifMatch !== undefined) headers['if-match'] = exchange.ifMatch ?? '""';
    if (exchange.ifNoneMatch) headers['if-none-match'] = exchange.ifNoneMatch;
    const isText = typeof body === 'string';
    if (body !== undefined) {
      headers['content-type'] = exchange.contentType ?? (isText ? 'application/yaml' : 'application/json');
    }
    const request = { method, headers, body: isText || body === undefined ? body : stringifyJson(body) };
    const retries = repeatable || method === 'GET' ? (this.#options.retries ?? 8) : 0;
    return withRetries(() => this.once(url, request, signal), retries, signal);
  }

  private async once(url: URL, request: RequestInit, signal?: AbortSignal): Promise<Tagged<unknown>> {
    const { fetch: send = fetch, timeoutMs = 60_000 } = this.#options;
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    let response: Response;
    let text: string;
    try {
      // Following a redirect would turn a POST into a GET.
      response = await send(url, { ...request, redirect: 'manual', signal: stop.signal });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      const why = stop.signal.aborted ? `did not answer within ${timeoutMs / 1000} s` : 'cannot be reached';
      throw new UnreachableError(`Morrow at ${url.origin} ${why}.`, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
    return { answer: answerOf(response, text), etag: response.headers.get('etag') };
  }
}
