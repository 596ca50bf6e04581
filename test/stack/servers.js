import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { startLocalKafka, withKafkaAdmin } from './kafka.js';
import { sql, startLocalPostgres } from './postgres.js';

/** MORROW_TEST_SERVERS, `local` or `containers`, settles it without asking Docker. */
function useContainers() {
  const choice = process.env.MORROW_TEST_SERVERS;
  if (choice) return choice === 'containers';
  return spawnSync('docker', ['info'], { stdio: 'ignore', timeout: 20_000 }).status === 0;
}

/** A broker of the caller's own: `{ brokers, scram, kill(), start(), pause(), resume(), stop() }`. */
export async function startKafka(certificate, { isBrief = true } = {}) {
  if (useContainers()) return (await import('./containers.js')).startKafkaContainer(certificate);
  return startLocalKafka(certificate, { isBrief });
}

/** A Postgres server of the caller's own: `{ url, kill(), start(), stop() }`. */
export async function startPostgres(settings) {
  if (useContainers()) return (await import('./containers.js')).startPostgresContainer(settings);
  return startLocalPostgres(settings);
}

/** Both, of the caller's own: `{ kafka, postgres, stop() }`. */
export async function startServers(kafkaOptions) {
  const postgres = await startPostgres();
  const kafka = await startKafka(undefined, kafkaOptions).catch(async (error) => {
    await postgres.stop();
    throw error;
  });
  return { kafka, postgres, stop: () => Promise.all([kafka.stop(), postgres.stop()]) };
}

/** The variables through which `sharedServers` finds these servers. */
export function variablesOf({ kafka, postgres }) {
  const { username, password, brokers } = kafka.scram;
  return {
    MORROW_TEST_POSTGRES: postgres.url,
    MORROW_TEST_KAFKA: kafka.brokers,
    MORROW_TEST_KAFKA_SCRAM: `scram-sha-512://${username}:${password}@${brokers}`,
  };
}

export const hasSharedServers = () => Boolean(process.env.MORROW_TEST_KAFKA && process.env.MORROW_TEST_POSTGRES);

/** The servers that Jest's global setup started, or that the environment names. Others use them too: never kill them. */
export function sharedServers() {
  if (!hasSharedServers()) throw new Error('MORROW_TEST_KAFKA and MORROW_TEST_POSTGRES are not set.');
  const { MORROW_TEST_KAFKA: brokers, MORROW_TEST_POSTGRES: url, MORROW_TEST_KAFKA_SCRAM: scramUrl } = process.env;
  const { protocol, username, password, host } = scramUrl ? new URL(scramUrl) : {};
  const scram = host && { brokers: host, mechanism: protocol.slice(0, -1), username, password };
  return { kafka: { brokers, scram }, postgres: { url } };
}

const freshName = () => `test_${randomBytes(6).toString('hex')}`;

/** An empty database: `{ url, drop() }`. */
export async function freshDatabase(postgres = sharedServers().postgres) {
  const name = freshName();
  await sql(postgres.url, `create database ${name}`);
  const url = new URL(postgres.url);
  url.pathname = name;
  return { url: url.href, drop: () => sql(postgres.url, `drop database ${name} with (force)`) };
}

function ignoreMissing(error) {
  if ((error.cause ?? error).type !== 'UNKNOWN_TOPIC_OR_PARTITION') throw error;
}

/** A topic prefix that nobody else has: `{ brokers: string[], prefix, drop() }`. */
export function freshTopics(kafka = sharedServers().kafka) {
  const prefix = freshName().replace('_', '-');
  const drop = () =>
    withKafkaAdmin(kafka.brokers, async (admin) => {
      // In a process that has run Morrow's bus kafkajs lists no topics, and then those that had readers are known.
      const groups = (await admin.listGroups()).groups.map(({ groupId }) => groupId);
      const topics = [...new Set([...(await admin.listTopics()), ...groups])].filter((name) => name.startsWith(prefix));
      if (topics.length) await admin.deleteTopics({ topics, timeout: 30_000 }).catch(ignoreMissing);
    });
  return { brokers: kafka.brokers.split(','), prefix, drop };
}
