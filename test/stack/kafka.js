import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import kafkajs from 'kafkajs';
import { freePort, LOOPBACK } from './ports.js';
import { ServerProcess, temporaryFolder } from './server-process.js';

const run = promisify(execFile);
const POM = fileURLToPath(new URL('pom.xml', import.meta.url));
export const CLUSTER_ID = 'bW9ycm93LXRlc3QtMDAwMQ';

/** Apache's jars as a Java class path. Maven fetches them once for each pom.xml. */
export async function kafkaClassPath() {
  const digest = createHash('sha256').update(readFileSync(POM)).digest('hex').slice(0, 12);
  const folder = fileURLToPath(new URL(`../../.cache/kafka-${digest}`, import.meta.url));
  if (!existsSync(join(folder, 'complete'))) {
    try {
      await run('mvn', ['-q', '-B', '-f', POM, 'dependency:copy-dependencies', `-DoutputDirectory=${folder}`]);
    } catch (cause) {
      const advice = 'Kafka needs a Docker engine, or Java 17 and Maven (apt-get install default-jre-headless maven).';
      throw new Error(`${advice}\n${cause.stdout || cause.message}`, { cause });
    }
    writeFileSync(join(folder, 'complete'), '');
  }
  return join(folder, '*');
}

/**
 * The addresses, SCRAM user and properties of a new one-node broker. With a certificate, SCRAM goes over TLS. The
 * listener `proxied` tells clients to come by another port, on which a test may put a proxy.
 */
export async function planBroker(bindTo, certificate) {
  const [plain, scram, controller] = [await freePort(), await freePort(), await freePort()];
  const proxied = { port: await freePort(), advertised: await freePort() };
  return {
    ports: [plain, scram, proxied.port],
    proxied,
    brokers: `${LOOPBACK}:${plain}`,
    scram: {
      brokers: `${LOOPBACK}:${scram}`,
      mechanism: 'scram-sha-512',
      username: 'morrow',
      password: randomBytes(12).toString('hex'),
    },
    properties: {
      'process.roles': 'broker,controller',
      'node.id': '1',
      'controller.quorum.voters': `1@${LOOPBACK}:${controller}`,
      'controller.listener.names': 'CONTROLLER',
      listeners: `PLAINTEXT://${bindTo}:${plain},SCRAM://${bindTo}:${scram},PROXIED://${bindTo}:${proxied.port},CONTROLLER://${LOOPBACK}:${controller}`,
      'advertised.listeners': `PLAINTEXT://${LOOPBACK}:${plain},SCRAM://${LOOPBACK}:${scram},PROXIED://${LOOPBACK}:${proxied.advertised}`,
      'listener.security.protocol.map': `PLAINTEXT:PLAINTEXT,SCRAM:SASL_${certificate ? 'SSL' : 'PLAINTEXT'},PROXIED:PLAINTEXT,CONTROLLER:PLAINTEXT`,
      ...(certificate && {
        'ssl.keystore.type': 'PEM',
        'ssl.keystore.key': certificate.key.replaceAll('\n', ' '),
        'ssl.keystore.certificate.chain': certificate.cert.replaceAll('\n', ' '),
      }),
      'inter.broker.listener.name': 'PLAINTEXT',
      'sasl.enabled.mechanisms': 'SCRAM-SHA-512,OAUTHBEARER',
      // It takes any unsigned token, and ends a session when its token expires.
      'listener.name.scram.oauthbearer.sasl.jaas.config':
        'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";',
      'listener.name.scram.oauthbearer.connections.max.reauth.ms': '3600000',
      // Only those who log in are subject to ACLs, and only on what has one.
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'allow.everyone.if.no.acl.found': 'true',
      'super.users': 'User:ANONYMOUS',
      'listener.name.scram.scram-sha-512.sasl.jaas.config':
        'org.apache.kafka.common.security.scram.ScramLoginModule required;',
      'offsets.topic.replication.factor': '1',
      'offsets.topic.num.partitions': '1',
      'transaction.state.log.replication.factor': '1',
      'transaction.state.log.min.isr': '1',
      'transaction.state.log.num.partitions': '1',
      'group.initial.rebalance.delay.ms': '0',
      'auto.create.topics.enable': 'false',
      'log.cleaner.dedupe.buffer.size': '8388608',
    },
  };
}

let clients = 0;

/** A client may never get past a first broker that is lost, so each is given the list in another order. */
export function seedsOf(brokers) {
  const list = brokers.split(',');
  return [...list.splice(clients++ % list.length), ...list];
}

export async function withKafkaAdmin(brokers, work) {
  const config = { brokers: seedsOf(brokers), logLevel: kafkajs.logLevel.NOTHING, connectionTimeout: 10_000 };
  const admin = new kafkajs.Kafka({ ...config, retry: { retries: 1 } }).admin();
  try {
    await admin.connect();
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

export const kafkaAnswers = (brokers) =>
  withKafkaAdmin(brokers, async (admin) => (await admin.describeCluster()).brokers.length > 0);

async function startBroker({ brokers, scram, proxied, properties }, isBrief) {
  const compiler = isBrief ? ['-XX:TieredStopAtLevel=1'] : [];
  const java = ['-Xmx768m', '-XX:+UseSerialGC', ...compiler, '-cp', await kafkaClassPath()];
  const folder = temporaryFolder('kafka');
  const file = join(folder, 'server.properties');
  const lines = Object.entries({ ...properties, 'log.dirs': join(folder, 'data') }).map((entry) => entry.join('='));
  writeFileSync(file, lines.join('\n'));
  const user = scram ? ['--add-scram', `SCRAM-SHA-512=[name=${scram.username},password=${scram.password}]`] : [];
  await run('java', [...java, 'kafka.tools.StorageTool', 'format', '-t', CLUSTER_ID, '-c', file, ...user]);
  const server = new ServerProcess({
    name: 'Kafka',
    command: 'java',
    args: [...java, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn', 'kafka.Kafka', file],
    logFile: join(folder, 'log'),
    answers: () => kafkaAnswers(brokers),
  });
  async function stop() {
    await server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
  return Object.assign(await server.start(), { brokers, scram, proxied, stop });
}

/**
 * Its `addBroker(id)` starts one more broker of the same cluster. One that `isBrief` goes without Java's optimising
 * compiler, which takes half of a broker's CPU in its first minutes.
 */
export async function startLocalKafka(certificate, { isBrief = false } = {}) {
  const plan = await planBroker(LOOPBACK, certificate);
  async function addBroker(id) {
    const brokers = `${LOOPBACK}:${await freePort()}`;
    const listeners = `PLAINTEXT://${brokers}`;
    const own = { 'process.roles': 'broker', 'node.id': id, listeners, 'advertised.listeners': listeners };
    return startBroker({ brokers, properties: { ...plan.properties, ...own } }, isBrief);
  }
  return Object.assign(await startBroker(plan, isBrief), { addBroker });
}

/** Three brokers of which any one may be lost: each is also a controller, and even the groups' offsets are on all. */
export async function startThreeBrokers({ isBrief }) {
  const plans = [await planBroker(LOOPBACK), await planBroker(LOOPBACK), await planBroker(LOOPBACK)];
  const voters = plans.map(({ properties }, at) => properties['controller.quorum.voters'].replace('1@', `${at + 1}@`));
  const shared = {
    'controller.quorum.voters': voters.join(),
    'offsets.topic.replication.factor': 3,
    'min.insync.replicas': 2,
  };
  await kafkaClassPath();
  return Promise.all(
    plans.map(({ brokers, proxied, properties }, at) =>
      startBroker({ brokers, proxied, properties: { ...properties, ...shared, 'node.id': at + 1 } }, isBrief),
    ),
  );
}
