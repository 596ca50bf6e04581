// `npm run cluster`: Kafka, Postgres and the five services behind one local port. Its data goes when it stops.
import { hasSharedServers, startServers } from '../test/stack/servers.js';
import { startStack } from '../test/stack/stack.js';
import './stop-with-npm.js';
import { publishExample, welcome } from './welcome.js';

const { MORROW_PORT, MORROW_API_KEY, MORROW_EGRESS_ALLOW, MORROW_LOG_LEVEL, SMTP_URL, MORROW_MAIL_FROM } = process.env;
const given = Object.entries({ MORROW_API_KEY, MORROW_EGRESS_ALLOW, MORROW_LOG_LEVEL, SMTP_URL, MORROW_MAIL_FROM });
const env = Object.fromEntries(given.filter(([, value]) => value));
const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

console.error('Starting Kafka, Postgres and five services…');
let servers, stack;
try {
  servers = hasSharedServers() ? undefined : await startServers({ isBrief: false });
  // On a broker of its own, the topics can have their usual names.
  if (servers) env.MORROW_TOPIC_PREFIX = 'morrow';
  stack = await startStack({ mode: 'cluster', servers, env, port: Number(MORROW_PORT || 7070) });
  const { url, key } = stack;
  await publishExample(url, key);
  console.log(`\n  Kafka      ${stack.env.KAFKA_BROKERS}, events on ${stack.env.MORROW_TOPIC_PREFIX}.events`);
  console.log(`  Actions    may reach public addresses and ${stack.env.MORROW_EGRESS_ALLOW}`);
  console.log(`  Logs       ${stack.folder}`);
  welcome({
    url,
    keyPlace: MORROW_API_KEY ? 'MORROW_API_KEY' : key,
    shownKey: MORROW_API_KEY ? undefined : key,
    variables: { MORROW_URL: url, ...(!MORROW_API_KEY && { MORROW_API_KEY: key }) },
  });
  await interrupted;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await stack?.stop();
  await servers?.stop();
}
