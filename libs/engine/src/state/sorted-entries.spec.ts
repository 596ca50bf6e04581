import { SortedEntries } from './sorted-entries.js';

it('pages as a sorted list does, while thousands of keys come and go', () => {
  const [entries, model] = [new SortedEntries(), new Map<string, string>()];
  let seed = 19;
  const key = () => String((seed = (seed * 48_271) % 2_147_483_647) % 3000);
  for (let step = 0; step < 30_000; step++) {
    const [changed, value] = [key(), step > 9000 || step % 5 === 0 ? undefined : String(step)];
    entries.set(changed, value);
    if (value === undefined) model.delete(changed);
    else model.set(changed, value);
    if (step % 500 > 0) continue;
    const after = step % 1000 ? key() : '';
    const expected = [...model].filter(([each]) => each > after).sort(([a], [b]) => (a < b ? -1 : 1));
    expect(entries.page(after, 700)).toEqual(expected.slice(0, 700));
  }
});
