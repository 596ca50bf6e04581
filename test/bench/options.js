import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { BIN } from '../stack/morrow.js';
import { SYSTEMS } from './systems/catalogue.js';

const MEASUREMENTS = ['burst', 'lateness', 'idle', 'sustained', 'scale', 'flood'];

const whole = (least) => (text) => {
  const number = /^\d+$/.test(text) ? Number(text) : NaN;
  if (!(number >= least)) throw new InvalidArgumentError(`"${text}" is not a whole number of ${least} or more.`);
  return number;
};

const someOf = (names) => (text) =>
  text.split(',').map((name) => {
    if (!names.includes(name)) throw new InvalidArgumentError(`"${name}" is not one of ${names.join(', ')}.`);
    return name;
  });

const stages = (text) => [...new Set(text.split(',').map(whole(1000)))].sort((a, b) => a - b);

function variable(text, earlier) {
  const [, name, value] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export function readOptions() {
  const path = (text) => resolve(text);
  const options = new Command('npm run bench --')
    .description('Measures Morrow beside the job queues. The method is in docs/performance.md.')
    .addOption(new Option('--work <name>', 'what a job does').choices(['journey', 'plain']).default('journey'))
    .option('--only <names>', `some of ${MEASUREMENTS}`, someOf(MEASUREMENTS), ['burst', 'lateness'])
    .option('--systems <names>', `some of ${Object.keys(SYSTEMS)}`, someOf(Object.keys(SYSTEMS)))
    .option('--rounds <n>', 'rounds of burst and lateness, also in each stage of scale', whole(1), 3)
    .option('--count <n>', 'jobs in a burst', whole(1), 30_000)
    .option('--seconds <n>', 'length of lateness and of idle', whole(1), 20)
    .option('--kafka-warm <seconds>', 'traffic that a new broker gets before anything is measured', whole(1), 25)
    .option('--rate <n>', 'sustained: the first rate to try (default: a guess from a burst)', whole(1))
    .option('--trials <n>', 'sustained: the most trials; 0 goes straight to confirming', whole(0), 4)
    .option('--trial-seconds <n>', 'sustained: length of a trial', whole(1), 30)
    .option('--confirm-seconds <n>', 'sustained: length of the confirmation; 0 leaves it out', whole(0), 300)
    .option('--pending <counts>', 'scale: waits pending at each stage', stages, [100_000])
    .option('--flood <n>', 'flood: jobs due at one instant', whole(1), 1_000_000)
    .addOption(
      new Option('--bin <file>', 'the build of Morrow').env('MORROW_BIN').argParser(path).default(BIN, 'this one'),
    )
    .option('--against <file>', 'another build of Morrow, measured in turn with the first', path)
    .option('--env <NAME=VALUE>', 'a setting for Morrow; may be repeated', variable)
    .option('--profile', 'keep and summarise CPU profiles and top statements; no results are saved')
    .option('--results <file>', 'where results are merged (default: .cache/bench/WORK.json)')
    .option('--report', 'measure nothing: print the tables of the results, and draw the plot')
    .option('--plot <file>', 'where --report draws', 'docs/images/performance.svg')
    .parse()
    .opts();
  return { results: `.cache/bench/${options.work}.json`, ...options };
}
