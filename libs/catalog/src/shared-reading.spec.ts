import { setImmediate } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { SharedReading } from './shared-reading.js';

const turn = () => setImmediate().then(() => setImmediate());

it('never hands a caller the reading that was already under way, and outlives a failure', async () => {
  const begun = [];
  const shared = new SharedReading(() => new Promise((resolve, reject) => begun.push({ resolve, reject })));
  const early = shared.get();
  await turn();
  const late = [shared.get(), shared.get()];
  await turn();
  expect(begun).toHaveLength(1);

  begun[0].reject(new Error('down'));
  await expect(early).rejects.toThrow('down');
  await turn();
  begun[1].resolve('fresh');
  expect(await Promise.all(late)).toEqual(['fresh', 'fresh']);
  expect(begun).toHaveLength(2);
});
