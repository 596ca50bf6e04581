// npm run test:chaos -- [--long [--rate JOBS_A_SECOND] [--rest SECONDS]] [--seed N] [--from OLDER/bin/morrow.js] [SCENARIO…]
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, parseArgs } from 'node:util';
import { startPostgres, startStack, temporaryFolder } from '../stack/index.js';
import { SCENARIOS } from './scenarios.js';

const options = {
  long: { type: 'boolean', default: false },
  rate: { type: 'string', default: '120' },
  rest: { type: 'string', default: '45' },
  seed: { type: 'string', default: '1' },
  from: { type: 'string' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const names =
  positionals.length > 0 ? positionals : Object.keys(SCENARIOS).filter((name) => name !== 'upgrade' || values.from);
const unknown = names.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(SCENARIOS).join(', ')}.`);

// Exiting is what ends the child processes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

let calmPostgres;
/** For the scenarios that kill no database. */
const postgres = () => (calmPostgres ??= startPostgres());

function keepForStudy(stack, evidence) {
  const folder = temporaryFolder('chaos');
  for (const file of readdirSync(stack.folder).filter((file) => file.endsWith('.log'))) {
    copyFileSync(join(stack.folder, file), join(folder, file));
  }
  if (evidence) writeFileSync(join(folder, 'evidence.json'), JSON.stringify(evidence));
  return folder;
}

async function play(name) {
  const say = (text) => console.log(`${process.uptime().toFixed(0).padStart(4)} s  ${name}: ${text}`);
  async function withStack(stackOptions, work) {
    const stack = await startStack(stackOptions);
    try {
      return await work(stack);
    } catch (error) {
      say(`logs and evidence are in ${keepForStudy(stack, error.evidence)}`);
      delete error.evidence;
      throw error;
    } finally {
      await stack.stop();
    }
  }
  try {
    const figures = await SCENARIOS[name]({ ...values, say, withStack, postgres });
    say(`passed ${inspect(figures, { depth: null, breakLength: 120, compact: 4 })}`);
  } catch (error) {
    say(`FAILED with --seed ${values.seed}: ${inspect(error)}`);
    process.exitCode = 1;
  }
}

// A long run reports times, so its scenarios have the machine in turn.
if (values.long) for (const name of names) await play(name);
else await Promise.all(names.map(play));
await (await calmPostgres)?.stop();
// A Kafka client that was connecting as its broker went may still hold a timer.
process.exit();
