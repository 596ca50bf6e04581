import { expect, it } from '@jest/globals';
import { TransientError } from '@morrow/database';
import { Splitter } from '../consuming/splitter.js';
import { TooMuchWork } from '../errors.js';
import { SharedWork } from './shared-work.js';

function sharing(fault = new Error('bad')) {
  const groups = [];
  const shared = new SharedWork<string, string>(async (calls) => {
    groups.push(calls.join(''));
    if (calls.includes('!')) throw fault;
    return calls.map((call) => call.toUpperCase());
  });
  const run = (calls, load) => Promise.all([...calls].map((call) => shared.run(call, load).catch(() => '-')));
  return { groups, run };
}

it('shares work between as many calls as fit, in their order', async () => {
  const { groups, run } = sharing();
  expect([(await run('abcde', 0.5)).join(''), groups]).toEqual(['ABCDE', ['ab', 'cd', 'e']]);
});

it('keeps the fault of one call from the others, and repeats nothing that may have been done', async () => {
  const [faulty, down] = [sharing(), sharing(new TransientError('down'))];
  expect([(await faulty.run('a!b', 0)).join(''), faulty.groups]).toEqual(['A-B', ['a!b', 'a', '!', 'b']]);
  expect([(await down.run('a!b', 0)).join(''), down.groups]).toEqual(['---', ['a!b']]);
});

it('does not begin the call of one who has stopped', async () => {
  const begun = [];
  const shared = new SharedWork<string, string>(async (calls) => (begun.push(...calls), calls));
  const outcomes = await Promise.allSettled([
    shared.run('a', 1),
    shared.run('b', 1, AbortSignal.abort()),
    shared.run('c', 1),
  ]);
  expect([begun.join(''), outcomes[1].status]).toEqual(['ac', 'rejected']);
});

it('lets a call go on beside work that does not end', async () => {
  const shared = new SharedWork<string, string>(
    (calls) => new Promise((resolve) => calls[0] === 'b' && resolve(calls)),
  );
  void shared.run('a', 1);
  expect(await shared.run('b', 1)).toBe('b');
});

it("learns how much of one workspace fits, and seldom tries more; another's parts stay whole", async () => {
  const splitter = new Splitter(250);
  const items = [...Array(5000).keys()];
  const [done, sizes] = [[], []];
  let failures = 0;
  await splitter.run('a', items, {
    async work(part) {
      if (part.length > 10 && ++failures) throw new TooMuchWork(10);
      done.push(...part);
    },
  });
  await splitter.run('b', items.slice(0, 500), { work: async (part) => sizes.push(part.length) });
  expect([done, sizes]).toEqual([items, [250, 250]]);
  expect(failures).toBeLessThan(items.length / 10 / 10);
});
