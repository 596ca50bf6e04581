// The cost of a loop whose items each wait, at two lengths. Run `npm run build` first, then `node test/bench/loop.bench.js`.
import { simulate } from '@morrow/engine';
import { startStack, until } from '../stack/index.js';

const LENGTHS = [1000, 10_000];
const steps = (delay) => [{ id: 'each', loop: 'event.data.items', steps: [{ id: 'a', delay, log: '{{ item }}' }] }];
const event = (length) => ({ type: 'go', data: { items: Array.from({ length }, (_, n) => n + 1) } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** CPU time in the simulator, where every item wakes at an instant of its own. */
function simulated(length) {
  const start = '2027-01-01T00:00:00Z';
  const workflows = [{ name: 'w', trigger: { event: 'go' }, steps: steps('{{ item }} minutes') }];
  const before = process.cpuUsage();
  const { simulation } = simulate({
    workflows,
    start,
    end: '2028-01-01T00:00:00Z',
    timeline: [{ at: start, event: event(length) }],
  });
  const { user, system } = process.cpuUsage(before);
  if (simulation.actions.length !== length) throw new Error(`${simulation.actions.length} of ${length} items ran`);
  return (user + system) / 1000;
}

/** Elapsed time on an embedded server, from the event until the log has the run as completed. */
async function served(api, length) {
  const before = performance.now();
  const [id] = (await api.send(event(length))).ids;
  await until(
    'the run has ended',
    async () => (await api.get(`/v1/runs?event=${id}&status=completed`)).items.length > 0,
  );
  return performance.now() - before;
}

async function report(name, measure) {
  const times = LENGTHS.map(() => []);
  await measure(LENGTHS[1]);
  for (let round = 0; round < 3; round++)
    for (const [index, length] of LENGTHS.entries()) times[index].push(await measure(length));
  const [short, long] = times.map(median);
  console.log(
    `${name}: 1,000 items ${short.toFixed(0)} ms, 10,000 items ${long.toFixed(0)} ms, ${(long / short).toFixed(1)} times as long`,
  );
}

await report('Simulator', simulated);
const stack = await startStack();
try {
  await stack.api.publish('go', steps('50 ms'));
  await report('Embedded', (length) => served(stack.api, length));
} finally {
  await stack.stop();
}
