import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { pack, payloadOf } from '../messages/chunk.js';
import { Lanes } from './lanes.js';
import { RowIds } from './row-ids.js';

const fate = fc.record({
  outcome: fc.constantFrom('committed', 'committed', 'in-doubt', 'rolled-back'),
  survives: fc.boolean(),
  large: fc.boolean(),
  turn: fc.nat(),
  pause: fc.boolean(),
});

it('delivers every stored row once and in order, however the commits end and are answered', async () => {
  const property = fc.asyncProperty(fc.array(fate, { maxLength: 30 }), async (fates) => {
    const table = new Map();
    const read = async (_, [, , , , upTo]) =>
      [...table.values()].filter(({ id }) => id <= upTo).sort((a, b) => (a.id < b.id ? -1 : 1));
    const lane = new Lanes(
      { box: 'outbox', topic: 'due' },
      { query: async (...args) => (await read(...args)).slice(0, 2) },
      console,
    );
    const delivered = [];
    lane.start({
      maxBatch: 3,
      shared: false,
      async deliver(_, chunks, ids) {
        await new Promise(setImmediate);
        delivered.push(...chunks.flatMap(({ messages }) => messages));
        ids.forEach((id) => table.delete(id));
      },
    });
    const ids = new RowIds();
    const commits = fates.map((each, index) => {
      const chunk = { ...pack([index])[0], bytes: each.large ? 3_000_000 : 2 };
      const stored = each.outcome === 'committed' || (each.outcome === 'in-doubt' && each.survives);
      const id = ids.next(1);
      return { ...each, index, chunk, stored, id, settle: lane.reserve(id, chunk) };
    });
    const passed = lane.passed();
    for (const { id, settle, chunk, stored, outcome, pause } of commits.toSorted((a, b) => a.turn - b.turn)) {
      if (stored) table.set(id, { id, version: 1, payload: payloadOf(chunk.texts) });
      settle(outcome);
      if (pause) await new Promise(setImmediate);
    }
    await passed;
    expect(delivered).toEqual(commits.filter(({ stored }) => stored).map(({ index }) => index));
    await lane.stop();
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
