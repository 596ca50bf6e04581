import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import type { Delivery } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import { httpEndpoint } from '@morrow/engine';
import { Database } from '@morrow/database';
import { Settings, type SpanAttributes } from '@morrow/service';
import { secretsOf, type BodySecret, type HttpRequest } from '@morrow/workflow';
import { Connections } from './connections.js';
import { Dialer } from './dialer.js';
import { EgressPolicy } from './egress.js';
import { exchange, type Call } from './exchange.js';
import { Refused } from './failure.js';
import { Keyring } from './keyring.js';
import type { Sender } from './sender.js';
import { traceHeaders } from './trace-headers.js';

/** The parts of a URL, read once. */
interface Target {
  origin: string;
  hostname: string;
  endpoint: string;
  path: string;
  authorization?: string;
}

const LONGEST_HOST = 253;
/** Receivers rely on these, so a workflow cannot replace them; the length is undici's to count. */
const OWN_HEADERS = new Set(['webhook-id', 'webhook-timestamp', 'webhook-signature', 'content-length']);

function targetOf(url: URL | null): Target {
  if (!url || !/^https?:$/.test(url.protocol) || url.hostname.length > LONGEST_HOST) {
    throw new Refused('bad_request', 'The URL is not a valid http or https URL.');
  }
  const { origin, hostname, username, password } = url;
  return {
    origin,
    hostname,
    endpoint: httpEndpoint(url),
    path: url.pathname + url.search,
    authorization:
      username || password ? `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` : undefined,
  };
}

/** Undici writes one byte for each character of a header. */
const asUtf8 = (value: string): string => (/^[ -~]*$/.test(value) ? value : Buffer.from(value).toString('latin1'));

const WRITTEN_AS: Record<BodySecret['as'], (value: string) => string> = {
  json: (value) => JSON.stringify(value),
  form: encodeURIComponent,
  text: (value) => value,
};

function bodyOf({ body, bodySecrets = [] }: HttpRequest, valueOf: (secret: string) => string): Buffer | undefined {
  if (body === undefined) return undefined;
  const fill = (text: string, { secret, start, end, as }: BodySecret): string =>
    text.slice(0, start) + WRITTEN_AS[as](valueOf(secret)) + text.slice(end);
  return Buffer.from(bodySecrets.reduceRight(fill, body));
}

/** Sends signed webhooks. It follows no redirect. */
@Injectable()
export class HttpSender implements Sender<HttpRequest> {
  private readonly connections: Connections;
  /** A burst usually goes to one URL. */
  private last?: { url: string; target: Target };

  constructor(
    settings: Settings,
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {
    this.connections = new Connections(new Dialer(new EgressPolicy(settings.egressAllow), settings.proxies));
  }

  endpointOf(request: HttpRequest, delivery: Delivery): string {
    return this.target(request, delivery).endpoint;
  }

  /** Only the method, and a host that is no secret: a path, header or body may hold anything. */
  traced({ method, url }: HttpRequest): SpanAttributes {
    return {
      'http.request.method': method,
      'server.address': typeof url === 'string' ? URL.parse(url)?.hostname : undefined,
    };
  }

  private target({ url }: HttpRequest, delivery: Delivery): Target {
    if (typeof url !== 'string') return targetOf(this.keyring.of(delivery).url(url.secret));
    if (this.last?.url !== url) this.last = { url, target: targetOf(URL.parse(url)) };
    return this.last.target;
  }

  send(attempt: Attempt, request: HttpRequest, delivery: Delivery, permitted: () => boolean): Promise<Outcome> {
    const keys = this.keyring.of(delivery);
    const { origin, hostname, path, authorization } = this.target(request, delivery);
    const login = request.auth && keys.loginFor(request.auth.secret, hostname, this.connections);
    const body = bodyOf(request, (secret) => keys.valueFor(secret, hostname));
    const now = this.database.now();
    const timestamp = String(Math.floor(now / 1000));
    const signature = keys.sign(attempt.actionId, timestamp, body, now);
    const headers = ['webhook-id', attempt.actionId, 'webhook-timestamp', timestamp, 'webhook-signature', signature];
    const given = new Set<string>();
    for (const [name, value] of Object.entries(request.headers)) {
      const lower = name.toLowerCase();
      if (OWN_HEADERS.has(lower)) continue;
      given.add(lower);
      headers.push(name, asUtf8(typeof value === 'string' ? value : keys.valueFor(value.secret, hostname)));
    }
    const addDefault = (name: string, value: string | undefined): void => {
      if (value !== undefined && !given.has(name)) headers.push(name, value);
    };
    addDefault('idempotency-key', attempt.actionId);
    addDefault('user-agent', 'Morrow');
    if (typeof login !== 'object') addDefault('authorization', login ?? authorization);
    addDefault('accept-encoding', 'identity');
    // The state belongs to the event's trace, and not to one that the workflow names.
    if (!given.has('traceparent')) for (const header of Object.entries(traceHeaders(attempt))) addDefault(...header);

    const call: Call = {
      origin,
      options: { method: request.method, path, headers, body },
      timeoutMs: request.timeoutMs,
      // The receiver may have seen the first, and a throttle has granted one request.
      mayResend: !attempt.throttle,
      repeated: attempt.repeated,
      permitted,
    };
    if (!keys.hasSecrets) return exchange(this.connections, call);
    const masked = (outcome: Outcome): Outcome => keys.masker(hostname, secretsOf(request)).outcome(outcome);
    if (typeof login !== 'object') return exchange(this.connections, call).then(masked);
    return login.call(request.timeoutMs, async (token, spentMs) => {
      const options = { ...call.options, headers: [...headers, 'authorization', `Bearer ${token}`] };
      keys.sentTokens.add(hostname, login.name, token);
      const outcome = await exchange(this.connections, { ...call, options, spentMs });
      // Newer tokens may have pushed it out while the call was under way.
      keys.sentTokens.add(hostname, login.name, token);
      return masked(outcome);
    });
  }

  abort(): void {
    this.connections.destroyAll();
  }
}
