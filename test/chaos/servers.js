import { mountDisk, sql, startTcpProxy, until } from '../stack/index.js';
import { startThreeBrokers } from '../stack/kafka.js';
import { LOOPBACK } from '../stack/ports.js';
import { startLocalPostgres } from '../stack/postgres.js';

const DISK_MB = 6000;
/** Small segments of WAL to keep, so that the data fits in memory. */
const SETTINGS = { synchronous_standby_names: '*', max_wal_size: '256MB', wal_keep_size: '256MB' };

async function startOnDisk(standbyOf) {
  const disk = mountDisk(DISK_MB);
  const server = await startLocalPostgres(SETTINGS, { parent: disk.folder, standbyOf });
  const { stop } = server;
  return Object.assign(server, { disk, stop: () => stop().then(disk.remove) });
}

/**
 * Servers as production has them: three brokers, and Postgres with a synchronous standby. Morrow reaches each broker through
 * a proxy, and each of its processes reaches Postgres through one of its own.
 */
export class ReplicatedServers {
  /** By process of Morrow. */
  postgresLinks = new Map();

  static async start({ isBrief }) {
    const servers = new ReplicatedServers();
    servers.postgres = await startOnDisk();
    [servers.brokers] = await Promise.all([startThreeBrokers({ isBrief }), servers.#addStandby()]);
    servers.kafkaLinks = await Promise.all(
      servers.brokers.map(({ proxied }) => startTcpProxy(proxied.port, proxied.advertised)),
    );
    const brokers = servers.kafkaLinks.map(({ port }) => `${LOOPBACK}:${port}`).join();
    servers.kafka = { brokers, stop: () => Promise.all(servers.brokers.map((broker) => broker.stop())) };
    return servers;
  }

  /** For `startStack`'s `prepare`. */
  async link(morrow) {
    const link = await startTcpProxy(this.postgres.port);
    const { env } = morrow.options;
    env.DATABASE_URL = Object.assign(new URL(env.DATABASE_URL), { port: link.port }).href;
    this.postgresLinks.set(morrow, link);
  }

  /** Until the standby is promoted, Morrow finds a server that only reads. No commit is confirmed until it has a standby itself. */
  async failOver(beforePromotion) {
    const lost = this.postgres;
    await lost.kill();
    this.postgres = this.standby;
    for (const link of this.postgresLinks.values()) link.target = this.postgres.port;
    await beforePromotion();
    await sql(this.postgres.url, 'select pg_promote()');
    await Promise.all([lost.stop(), this.#addStandby()]);
  }

  untilStandbyFollows() {
    const rows = () =>
      sql(this.postgres.url, `select from pg_stat_replication where sync_state = 'sync' and state = 'streaming'`);
    return until('the standby follows', async () => (await rows()).length > 0, { everyMs: 250 });
  }

  async stop() {
    const links = [...this.kafkaLinks, ...this.postgresLinks.values()];
    await Promise.all([
      this.kafka.stop(),
      this.postgres.stop(),
      this.standby.stop(),
      ...links.map(({ close }) => close()),
    ]);
  }

  async #addStandby() {
    this.standby = await startOnDisk(this.postgres.url);
    await this.untilStandbyFollows();
  }
}
