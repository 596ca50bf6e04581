// Loads that could exhaust memory, hold up a neighbour or cost far more than they should. After a build:
// `node test/bench/stress.bench.js [--system morrow-kafka] [--scale 10] [--bin OTHER/bin/morrow.js] [--profile] [TRIAL…]`.
import { parseArgs } from 'node:util';
import { BIN } from '../stack/morrow.js';
import { startReceiver } from '../stack/receiver.js';
import { Servers } from './rig/servers.js';
import { Installation } from './stress/installation.js';
import { TRIALS } from './stress/trials.js';

const { values, positionals } = parseArgs({
  options: {
    system: { type: 'string', default: 'morrow-postgres' },
    scale: { type: 'string', default: '1' },
    profile: { type: 'boolean' },
    bin: { type: 'string', default: BIN },
  },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(TRIALS, name));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(TRIALS).join(', ')}.`);
const receiver = await startReceiver(({ path }) => {
  // Their bodies would fill this process.
  if (['/large', '/item', '/flood', '/refused'].includes(path)) receiver.hits.pop();
  return path === '/refused' ? 404 : 204;
});
const servers = new Servers(values);
const context = { options: values, servers, receiver: { call: () => receiver.url } };
try {
  console.log('| Trial | Result |\n|---|---|');
  for (const name of positionals.length > 0 ? positionals : Object.keys(TRIALS)) {
    const installation = new Installation(values.system, context, receiver);
    try {
      await installation.open();
      installation.rig.isMeasuring = true;
      console.log(
        `| ${name} | ${await installation.rig.phase(name, () => TRIALS[name](installation, Number(values.scale)))} |`,
      );
      for (const line of installation.rig.system.complaints())
        if (!line.includes('will reconnect')) console.error(line);
    } finally {
      await installation.close();
    }
  }
} finally {
  await Promise.all([servers.stop(), receiver.close()]);
}
