import { once } from 'node:events';
import { until } from '../../../../test/stack/until.js';
import { createLogger } from './logger.js';
import { Loops } from './loops.js';

const FOR_EVER = Infinity;
let loops: Loops;
beforeEach(() => (loops = new Loops(createLogger('silent'))));
afterEach(() => loops.stop());

it('sleeps until it is woken, and misses no wake that comes during a pass', async () => {
  let passes = 0;
  const loop = loops.start('test', async () => {
    if (++passes === 1) loop.wake();
    return FOR_EVER;
  });
  await until('the second pass', () => passes >= 2);
  expect(passes).toBe(2);
  loop.wake();
  await until('the third pass', () => passes >= 3);
  expect(passes).toBe(3);
});

it('retries a pass that throws, and counts as stalled until one succeeds', async () => {
  let failures = 0;
  let broken = true;
  loops.start('test', async () => {
    if (broken) throw new Error(`failure ${++failures}`);
    return FOR_EVER;
  });
  await until('a retry', () => failures >= 2);
  expect(loops.stalledFor(50)).toEqual(['test']);
  broken = false;
  await until('the recovery', () => loops.stalledFor(0).length === 0);
});

it('tells a pass under way to end, and waits for it', async () => {
  const seen: string[] = [];
  loops.start('test', async (signal) => {
    seen.push('began');
    await once(signal, 'abort');
    seen.push('ended');
    return 0;
  });
  await until('the pass', () => seen.length);
  await loops.stop();
  expect(seen).toEqual(['began', 'ended']);
});
