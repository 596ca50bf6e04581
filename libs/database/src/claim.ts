import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { DatabaseRefusal } from './errors.js';

/** `sole`: the only process, passing messages in memory. `shared`: one of a cluster, passing them over Kafka. */
export type ClaimKind = 'sole' | 'shared';

const LOCK = `hashtext('morrow'), hashtext('claim')`;
/** The session of a process that has just died takes a moment to end. */
const PATIENCE_MS = 3000;
const RETRY_MS = 200;
const CHECK_MS = 2000;

const REFUSALS: Record<ClaimKind, string> = {
  sole: 'Another Morrow process is using this database. Without Kafka only one may run: stop the other, or set KAFKA_BROKERS for all.',
  shared: 'A Morrow process without Kafka is using this database. Stop it, or give it the same KAFKA_BROKERS.',
};

/** An advisory lock on a session of its own. After an outage it is taken again, unless a rival got there first. */
export class Claim {
  private client?: pg.Client;
  private readonly stopping = new AbortController();
  private watching?: Promise<void>;

  private constructor(
    private readonly config: pg.ClientConfig,
    readonly kind: ClaimKind,
  ) {}

  static async take(config: pg.ClientConfig, kind: ClaimKind, onLost: (error: Error) => void): Promise<Claim> {
    const claim = new Claim(config, kind);
    await claim.lock(PATIENCE_MS);
    claim.watching = claim.watch(onLost);
    return claim;
  }

  get held(): boolean {
    return this.client !== undefined;
  }

  async release(): Promise<void> {
    this.stopping.abort();
    await this.watching;
    await this.client?.end();
  }

  private async lock(patienceMs: number): Promise<void> {
    const client = new pg.Client({ ...this.config, query_timeout: 10_000 });
    client.on('error', () => this.drop(client));
    try {
      await client.connect();
      // The server must notice a machine that vanishes, or its successor would be refused for hours.
      await client.query(`set tcp_keepalives_idle = 5; set tcp_keepalives_interval = 2; set tcp_keepalives_count = 3`);
      const sql = `select pg_try_advisory_lock${this.kind === 'shared' ? '_shared' : ''}(${LOCK}) as locked`;
      const deadline = performance.now() + patienceMs;
      while (!(await client.query<{ locked: boolean }>(sql)).rows[0]?.locked) {
        if (performance.now() > deadline) throw new DatabaseRefusal(REFUSALS[this.kind]);
        await sleep(RETRY_MS);
      }
      this.client = client;
    } catch (error) {
      this.drop(client);
      throw error;
    }
  }

  private drop(client: pg.Client): void {
    if (this.client === client) this.client = undefined;
    client.end().catch(() => undefined);
  }

  private async watch(onLost: (error: Error) => void): Promise<void> {
    const { signal } = this.stopping;
    for (;;) {
      await sleep(this.client ? CHECK_MS : RETRY_MS, undefined, { signal, ref: false }).catch(() => undefined);
      if (signal.aborted) return;
      const { client } = this;
      try {
        await (client ? client.query('select 1') : this.lock(PATIENCE_MS));
      } catch (error) {
        if (error instanceof DatabaseRefusal) return onLost(error);
        if (client) this.drop(client);
      }
    }
  }
}
