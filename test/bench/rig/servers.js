import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startLocalKafka, withKafkaAdmin } from '../../stack/kafka.js';
import { freePort, LOOPBACK } from '../../stack/ports.js';
import { sql, startLocalPostgres } from '../../stack/postgres.js';
import { ServerProcess, temporaryFolder } from '../../stack/server-process.js';
import { until } from '../../stack/until.js';

const POSTGRES = { fsync: 'on', synchronous_commit: 'on', shared_buffers: '2GB', max_wal_size: '8GB' };

/** Each starts when a system first asks for it. They are never containers, whose CPU time could not be read. */
export class Servers {
  #postgres;
  #kafka;
  /** A new broker spends its first while compiling. */
  kafkaIsWarm = false;

  constructor({ profile }) {
    this.profile = profile;
  }

  async postgres() {
    const statements = this.profile && { shared_preload_libraries: 'pg_stat_statements' };
    if (!this.#postgres) {
      this.#postgres = await startLocalPostgres({ ...POSTGRES, ...statements });
      if (statements) await sql(this.#postgres.url, 'create extension pg_stat_statements');
    }
    return this.#postgres;
  }

  /** The caller pauses it when done. A broker that was paused may take no new topic at first, or may exit. */
  async kafka() {
    this.#kafka ??= await startLocalKafka();
    this.#kafka.resume();
    const probe = async (admin) => {
      const topic = `probe-${Date.now()}`;
      await admin.createTopics({ topics: [{ topic }] });
      await admin.deleteTopics({ topics: [topic] });
      return true;
    };
    const takesTopics = async () => {
      if (!this.#kafka.running) {
        this.kafkaIsWarm = false;
        await this.#kafka.start();
      }
      return withKafkaAdmin(this.#kafka.brokers, probe);
    };
    await until('Kafka takes topics', takesTopics, { everyMs: 500 });
    return this.#kafka;
  }

  stop() {
    return Promise.all([this.#postgres?.stop(), this.#kafka?.stop()]);
  }
}

/** A Redis of the caller's own that syncs every write. */
export async function startRedis() {
  if (spawnSync('redis-server', ['--version']).error)
    throw new Error('BullMQ needs Redis (apt-get install redis-server).');
  const [port, folder] = [await freePort(), temporaryFolder('redis')];
  const settings = { port, bind: LOOPBACK, dir: folder, save: '', appendonly: 'yes', appendfsync: 'always' };
  const server = new ServerProcess({
    name: 'Redis',
    command: 'redis-server',
    args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
    logFile: join(folder, 'log'),
    answers: () =>
      execFileSync('redis-cli', ['-h', LOOPBACK, '-p', String(port), 'ping'], { stdio: 'pipe' }).includes('PONG'),
  });
  async function stop() {
    await server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
  return Object.assign(await server.start(), { address: { host: LOOPBACK, port }, stop });
}
