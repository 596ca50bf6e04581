import { hasSharedServers, startServers, variablesOf } from '../stack/servers.js';
import { atTeardown } from './teardown.js';

/** One Kafka and one Postgres for the whole test run, unless the environment names some. */
export default async function setUpServers() {
  if (hasSharedServers()) return;
  const servers = await startServers();
  atTeardown(servers.stop);
  Object.assign(process.env, variablesOf(servers));
}
