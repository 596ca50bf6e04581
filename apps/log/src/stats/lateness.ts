/** Each bin is this much wider than the one before, and bin 0 holds what was not late at all. */
const GROWTH = 1.1;

export const binOf = (latenessMs: number): number =>
  latenessMs <= 0 ? 0 : 1 + Math.ceil(Math.log(Math.ceil(latenessMs)) / Math.log(GROWTH));

const greatestIn = (bin: number): number => (bin === 0 ? 0 : Math.floor(GROWTH ** (bin - 1)));

/** The lateness that `share` of the waits did not exceed, from their counts by bin. */
export function percentile(bins: ReadonlyMap<number, number>, share: number): number | null {
  let left = share * [...bins.values()].reduce((sum, count) => sum + count, 0);
  for (const [bin, count] of [...bins].sort(([a], [b]) => a - b)) {
    left -= count;
    if (left <= 0) return greatestIn(bin);
  }
  return null;
}
