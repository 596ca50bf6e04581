import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DueQueue } from './due.queue.js';

it('behaves as a sorted list', () => {
  const move = fc.record({
    dueAts: fc.array(fc.nat(50), { maxLength: 40, size: 'max' }),
    drops: fc.nat(20),
    keep: fc.nat(200),
    gone: fc.nat(50),
  });
  fc.assert(
    fc.property(fc.array(move), (moves) => {
      const queue = new DueQueue<{ attempt: { dueAt: number } }>(({ attempt }) => attempt.dueAt);
      let [list, made] = [[], 0];
      for (const { dueAts, drops, keep, gone } of moves) {
        const arrivals = dueAts.map((dueAt) => ({ attempt: { dueAt }, n: made++ }));
        queue.add(arrivals);
        list = [...list, ...arrivals].sort((a, b) => a.attempt.dueAt - b.attempt.dueAt);
        const unwanted = list.filter(({ attempt }) => attempt.dueAt === gone);
        expect(queue.remove(new Set(unwanted))).toEqual(unwanted);
        list = list.filter((loaded) => !unwanted.includes(loaded));
        expect([queue.at(drops), queue.dueAt(drops)]).toEqual([list[drops], list[drops]?.attempt.dueAt ?? Infinity]);
        queue.drop(list.splice(0, drops).length);
        expect(queue.cut(keep)).toEqual(list.splice(keep));
        expect(queue.first(queue.length)).toEqual(list);
      }
    }),
    { seed: 3, numRuns: 100 },
  );
});
