/** A receiver may echo a token that it had a while ago. */
const KEPT_FOR_EACH_SECRET = 3;
const MOST_HOSTS = 256;

/** The name of the secret that each token came from, oldest first. A change makes a new map. */
export type Tokens = ReadonlyMap<string, string>;

/** The latest tokens that one workspace has sent to each host, so that they can be masked. */
export class SentTokens {
  private readonly byHost = new Map<string, Tokens>();

  at(hostname: string): Tokens | undefined {
    return this.byHost.get(hostname);
  }

  add(hostname: string, secret: string, token: string): void {
    const known = this.byHost.get(hostname);
    if (known?.has(token)) return;
    const next = new Map(known).set(token, secret);
    const own = [...next].filter(([, name]) => name === secret);
    for (const [old] of own.slice(0, -KEPT_FOR_EACH_SECRET)) next.delete(old);
    if (!known && this.byHost.size >= MOST_HOSTS) this.byHost.clear();
    this.byHost.set(hostname, next);
  }
}
