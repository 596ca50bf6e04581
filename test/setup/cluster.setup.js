import { shareStack } from './embedded.setup.js';
import setUpServers from './servers.setup.js';

export default async function setUpCluster() {
  await setUpServers();
  await shareStack('cluster');
}
