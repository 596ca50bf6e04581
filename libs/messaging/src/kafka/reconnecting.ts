import { Unavailable } from '../errors.js';

interface Client {
  connect(): Promise<void>;
  disconnect(): Promise<void>;
}

interface Life<C> {
  client: C;
  connected: Promise<void>;
  users: number;
}

/**
 * A kafkajs client that connects on first use and is replaced after any failure. A client remembers every topic that
 * it has touched, and fails for all of them once one is deleted.
 */
export class Reconnecting<C extends Client> {
  private life?: Life<C>;
  private closed = false;

  constructor(private readonly create: () => C) {}

  async use<T>(work: (client: C) => Promise<T>): Promise<T> {
    if (this.closed) throw new Unavailable('Morrow is shutting down.');
    const life = (this.life ??= this.begin());
    life.users += 1;
    try {
      await life.connected;
      return await work(life.client);
    } catch (error) {
      if (this.life === life) this.life = undefined;
      throw error;
    } finally {
      life.users -= 1;
      if (this.life !== life) void this.end(life);
    }
  }

  /** The next use gets a new client, with fresh metadata. */
  async renew(): Promise<void> {
    const { life } = this;
    this.life = undefined;
    if (life) await this.end(life);
  }

  close(): Promise<void> {
    this.closed = true;
    return this.renew();
  }

  private begin(): Life<C> {
    const client = this.create();
    return { client, connected: client.connect(), users: 0 };
  }

  /** Left to the last user, because a disconnected client that is still in use connects again. */
  private async end({ client, users }: Life<C>): Promise<void> {
    if (users === 0) await client.disconnect().catch(() => undefined);
  }
}
