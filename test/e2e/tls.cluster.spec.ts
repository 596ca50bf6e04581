import { rmSync } from 'node:fs';
import { createServer } from 'node:https';
import {
  makeCertificate,
  morrowProcess,
  runMorrow,
  sql,
  startKafka,
  startPostgres,
  startStack,
} from '../stack/index.js';
import { listen } from '../stack/ports.js';
import { temporaryFolder } from '../stack/server-process.js';
import { until } from '../stack/until.js';

const folder = temporaryFolder('tls');

const [broker, database, receiver, stranger] = ['broker', 'database', 'receiver', 'stranger'].map((name) =>
  makeCertificate(folder, name),
);

/** The server writes the files itself, so that it owns them, in a container too. */
async function startSecurePostgres() {
  const server = await startPostgres();
  for (const [name, text] of Object.entries({ crt: database.cert, key: database.key })) {
    const lines = `select unnest(string_to_array('${text}', chr(10)))`;
    await sql(server.url, `copy (${lines}) to program 'umask 077; cat > server.${name}'`);
  }
  await sql(server.url, 'alter system set ssl = on');
  await sql(server.url, 'select pg_reload_conf()');
  await until('TLS is on', async () => (await sql(server.url, 'show ssl'))[0].ssl === 'on');
  return server;
}

const verifying = (authority: { file: string }, url = postgres.url) =>
  `${url}?sslmode=verify-full&sslrootcert=${authority.file}`;

let kafka, postgres, stack;
beforeAll(async () => {
  postgres = await startSecurePostgres();
  kafka = await startKafka(broker);
  const { brokers, mechanism, username, password } = kafka.scram;
  stack = await startStack({
    mode: 'cluster',
    servers: { kafka, postgres },
    layout: [['ingest', 'resolver', 'timer', 'executor', 'log']],
    env: {
      DATABASE_URL: verifying(database),
      KAFKA_BROKERS: brokers,
      KAFKA_TLS_CA_FILE: broker.file,
      KAFKA_SASL_MECHANISM: mechanism,
      KAFKA_SASL_USERNAME: username,
      KAFKA_SASL_PASSWORD: password,
      MORROW_PARTITIONS: '1',
      NODE_EXTRA_CA_CERTS: receiver.file,
    },
  });
}, 500_000);
afterAll(async () => {
  await stack?.stop();
  await Promise.all([kafka?.stop(), postgres?.stop()]);
  rmSync(folder, { recursive: true });
});

it.concurrent('works over TLS and SCRAM, and calls only a receiver whose certificate is trusted', async () => {
  const heard: string[] = [];
  const servers = [receiver, stranger].map(({ cert, key }) =>
    createServer({ cert, key }, (request, response) => response.end(String(heard.push(request.url)))),
  );
  const [trusted, untrusted] = await Promise.all(servers.map((server) => listen(server)));
  const urls = {
    trusted: `https://127.0.0.1:${trusted}/trusted`,
    untrusted: `https://127.0.0.1:${untrusted}/untrusted`,
    misnamed: `https://localhost:${trusted}/misnamed`,
  };
  try {
    const steps = Object.entries(urls).map(([id, url]) => ({ id, needs: [], http: { url }, retry: { attempts: 1 } }));
    await stack.api.publish('secure', [{ id: 'pause', delay: '500 ms', steps }]);
    await stack.api.send({ type: 'secure' });
    const [run] = await stack.api.untilEnded({ workflow: 'secure' });
    expect(heard).toEqual(['/trusted']);
    expect(run.steps.slice(1).map(({ status }) => status)).toEqual(['completed', 'failed', 'failed']);
    expect(JSON.stringify(run.steps[2].notes)).toMatch(/self.signed/i);
    expect(JSON.stringify(run.steps[3].notes)).toMatch(/does not match|altname/i);
  } finally {
    for (const server of servers) server.close().closeAllConnections();
  }
  const sessions = `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'morrow'`;
  expect(await sql(postgres.url, sessions)).toEqual([{ ssl: true }]);
});

it.concurrent('refuses a Postgres whose certificate is by another authority or for another name', async () => {
  for (const [url, reason] of [
    [verifying(stranger), /self.signed/],
    [verifying(database, postgres.url.replace('127.0.0.1', 'localhost')), /does not match/],
  ] as const) {
    const { code, stderr } = await runMorrow(['migrate'], { env: { DATABASE_URL: url } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(reason)]);
    expect(stderr).not.toContain(new URL(url).password);
  }
});

it.concurrent('refuses a broker whose certificate is by another authority, and says why', async () => {
  const env = { ...stack.env, KAFKA_TLS_CA_FILE: stranger.file };
  const morrow = await morrowProcess({ folder, env, services: ['timer'] });
  const started = morrow.start().then(
    () => 'ready',
    () => 'never ready',
  );
  await until('it names the cause', () => /self.signed/.test(morrow.output), { timeoutMs: 120_000 }).finally(() =>
    morrow.kill(),
  );
  expect(await started).toBe('never ready');
  expect(morrow.output).not.toContain(kafka.scram.password);
});
