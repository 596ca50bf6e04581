import type { LookupAddress, LookupOptions } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { buildConnector, Client } from 'undici';
import type { EgressPolicy } from './egress.js';
import { Refused } from './failure.js';

const MOST_IDLE = 2048;
const LONGEST_IDLE_MS = 30_000;

const refusal = (hostname: string): Refused =>
  new Refused(
    'egress_refused',
    `${hostname} is not a public address. To let actions reach it, list it in MORROW_EGRESS_ALLOW.`,
  );

/**
 * Kept-alive connections, one `Client` each, lent for one call at a time. Undici's own pools would hide whether a
 * call got a used socket, and could not drop one that is still connecting.
 */
export class Connections {
  /** By origin; the last to be used is the first to be lent, as it is the least likely to have gone stale. */
  private readonly idle = new Map<string, Client[]>();
  private idleCount = 0;
  private readonly lent = new Set<Client>();
  /** Look-ups share a few threads, which the calls to one host whose DNS hangs must not all occupy. */
  private readonly lookups = new Map<string, Promise<LookupAddress[]>>();
  private readonly connector = buildConnector({
    autoSelectFamily: true,
    lookup: (hostname, options, callback) => this.lookUpPermitted(hostname, options, callback),
  });

  constructor(private readonly policy: EgressPolicy) {}

  /** A connection that an earlier call has left open, if there is one. */
  reuse(origin: string): Client | undefined {
    const client = this.idle.get(origin)?.pop();
    if (!client) return undefined;
    this.idleCount -= 1;
    this.lent.add(client);
    return client;
  }

  open(origin: string): Client {
    const client = new Client(origin, {
      connect: this.connect,
      allowH2: false,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: LONGEST_IDLE_MS,
    });
    client.on('disconnect', () => this.forget(origin, client));
    this.lent.add(client);
    return client;
  }

  keep(origin: string, client: Client): void {
    if (this.idleCount >= MOST_IDLE || !client.stats.connected) return this.discard(origin, client);
    this.lent.delete(client);
    this.idleCount += 1;
    if (!this.idle.get(origin)?.push(client)) this.idle.set(origin, [client]);
  }

  discard(origin: string, client: Client): void {
    this.lent.delete(client);
    this.forget(origin, client);
    void client.destroy();
  }

  /** Ends every connection, and so every call under way. */
  destroyAll(): void {
    for (const client of [...this.lent, ...[...this.idle.values()].flat()]) void client.destroy();
    this.idle.clear();
    this.idleCount = 0;
  }

  private forget(origin: string, client: Client): void {
    const clients = this.idle.get(origin);
    if (!clients) return;
    const index = clients.indexOf(client);
    if (index >= 0) this.idleCount -= clients.splice(index, 1).length;
    if (clients.length === 0) this.idle.delete(origin);
  }

  /** Node looks up only names, so an address in the URL is judged here. */
  private readonly connect: buildConnector.connector = (options, callback) => {
    const { hostname } = options;
    if (isIP(hostname) === 0 || this.policy.permits(hostname, hostname)) this.connector(options, callback);
    else queueMicrotask(() => callback(refusal(hostname), null));
  };

  /** The socket connects to the very addresses that were judged, so a name that changes its answer gains nothing. */
  private lookUpPermitted(hostname: string, { hints }: LookupOptions, callback: Parameters<LookupFunction>[2]): void {
    const pending =
      this.lookups.get(hostname) ?? lookup(hostname, { all: true, hints }).finally(() => this.lookups.delete(hostname));
    this.lookups.set(hostname, pending);
    pending.then(
      (addresses) => {
        const permitted = addresses.filter(({ address }) => this.policy.permits(hostname, address));
        callback(permitted.length > 0 ? null : refusal(hostname), permitted);
      },
      (error: Error) => callback(error, []),
    );
  }
}
