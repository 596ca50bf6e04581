import { LIMITS, type Outcome } from '@morrow/contracts';
import type { Client, Dispatcher } from 'undici';
import { readBody } from './answer-body.js';
import type { Connections } from './connections.js';
import { failure, reasonOf, Refused } from './failure.js';

export interface Call {
  origin: string;
  options: Dispatcher.DispatchOptions;
  timeoutMs: number;
  /** How much of that time went on logging in. */
  spentMs?: number;
  /** Whether it may go out once more when a kept-alive socket turns out to be dead. */
  mayResend: boolean;
  /** Whether the receiver may have had it before. */
  repeated?: true;
  /** Asked just before the first byte is written. */
  permitted: () => boolean;
}

/** A socket that the other side had already closed fails within a round trip. A later failure is the receiver's. */
const STALE_WITHIN_MS = 1000;
const CLOSED_CODES = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);
const INVALID_CODES = new Set(['UND_ERR_INVALID_ARG', 'UND_ERR_NOT_SUPPORTED', 'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH']);

export type Exchanged = Extract<Outcome, { kind: 'answered' | 'error' }>;

type Headers = Record<string, string | string[] | undefined>;

/** One HTTP request and its answer, from connecting to the last byte, under one deadline. */
class Exchange implements Dispatcher.DispatchHandler {
  private client: Client;
  /** Until when a failure can be put down to a stale socket. */
  private staleUntil = 0;
  private readonly timer: NodeJS.Timeout;
  private ended = false;
  private repeated?: true;
  private status = 0;
  private headers: Headers = {};
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly connections: Connections,
    private readonly call: Call,
    private readonly resolve: (outcome: Exchanged | Promise<Exchanged>) => void,
  ) {
    this.repeated = call.repeated;
    const kept = connections.reuse(call.origin);
    if (kept && call.mayResend) this.staleUntil = performance.now() + STALE_WITHIN_MS;
    this.client = kept ?? connections.open(call.origin);
    this.timer = setTimeout(() => this.timeOut(), Math.max(0, call.timeoutMs - (call.spentMs ?? 0)));
    this.client.dispatch(call.options, this);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (!this.call.permitted()) controller.abort(new Error('The executor lost its lease.'));
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: Headers): void {
    this.staleUntil = 0;
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.ended) return;
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > LIMITS.responseBytes) this.end(this.answer());
  }

  onResponseEnd(): void {
    this.end(this.answer(), true);
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    if (this.ended) return;
    const { code = '' } = error as NodeJS.ErrnoException;
    if (CLOSED_CODES.has(code) && performance.now() < this.staleUntil) return this.resend();
    if (error instanceof Refused) return this.end(failure(error.code, error.message, false));
    if (INVALID_CODES.has(code)) return this.end(failure('bad_request', `Cannot be sent: ${error.message}`, false));
    this.end(failure(code === 'UND_ERR_CONNECT_TIMEOUT' ? 'timeout' : 'network', reasonOf(error), true));
  }

  /** The same bytes, `webhook-id` and all, on a new connection. */
  private resend(): void {
    const { origin, options } = this.call;
    this.staleUntil = 0;
    this.repeated = true;
    this.connections.discard(origin, this.client);
    this.client = this.connections.open(origin);
    this.client.dispatch(options, this);
  }

  private timeOut(): void {
    const what = this.status === 0 ? 'No answer came' : `The answer, with status ${this.status}, did not end`;
    this.end(failure('timeout', `${what} within ${this.call.timeoutMs} ms.`, true));
  }

  private answer(): Exchanged | Promise<Exchanged> {
    for (const [name, value] of Object.entries(this.headers)) {
      if (Array.isArray(value)) this.headers[name] = value.join(', ');
    }
    const headers = this.headers as Record<string, string>;
    const answer: Exchanged = { kind: 'answered', status: this.status, headers, body: '' };
    if (this.repeated) answer.repeated = true;
    return this.bytes === 0
      ? answer
      : readBody(Buffer.concat(this.chunks), headers).then((body) => ({ ...answer, ...body }));
  }

  private end(outcome: Exchanged | Promise<Exchanged>, reusable = false): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.timer);
    if (reusable) this.connections.keep(this.call.origin, this.client);
    else this.connections.discard(this.call.origin, this.client);
    this.resolve(outcome);
  }
}

export const exchange = (connections: Connections, call: Call): Promise<Exchanged> =>
  new Promise((resolve) => new Exchange(connections, call, resolve));
