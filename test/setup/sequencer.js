import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { default: Sequencer } = createRequire(import.meta.resolve('jest'))('@jest/test-sequencer');

const STARTS_SERVERS = /\b(start(Stack|Servers|Kafka|LocalKafka|Postgres)|withOwnStack|useConsole)\(/;

/**
 * On a fresh clone Jest takes the longest files for the slowest. But a short one that starts servers is slower than most,
 * and if it came last the other workers would have nothing to do.
 */
export default class ServersFirst extends Sequencer {
  sort(tests) {
    const sorted = super.sort(tests);
    const isSlow = ({ path }) => STARTS_SERVERS.test(readFileSync(path, 'utf8'));
    return [...sorted.filter(isSlow), ...sorted.filter((test) => !isSlow(test))];
  }
}
