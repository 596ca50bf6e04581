import { compareKeys, type Entry } from './source.js';

/** Adding or removing a key moves no more than this many others. */
const MOST_IN_A_BLOCK = 512;

/** The first index at which `isBeyond` holds, or else `length`. */
function firstBeyond(length: number, isBeyond: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBeyond(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A collection in memory. */
export class SortedEntries {
  readonly values = new Map<string, string>();
  /** The keys in order. Only a sole block may be empty. */
  private readonly blocks: string[][] = [[]];

  set(key: string, value: string | undefined): void {
    const had = this.values.has(key);
    if (value === undefined) this.values.delete(key);
    else this.values.set(key, value);
    if (had === (value !== undefined)) return;
    const { blocks } = this;
    const { at, block, index } = this.placeAfter(key);
    if (had) block.splice(index - 1, 1);
    else block.splice(index, 0, key);
    if (block.length > MOST_IN_A_BLOCK) blocks.splice(at + 1, 0, block.splice(MOST_IN_A_BLOCK / 2));
    else if (block.length === 0 && blocks.length > 1) blocks.splice(at, 1);
  }

  page(after: string, limit: number): Entry[] {
    const { at, block, index } = this.placeAfter(after);
    const keys = block.slice(index, index + limit);
    for (let next = at + 1; keys.length < limit && next < this.blocks.length; next++) {
      keys.push(...(this.blocks[next]?.slice(0, limit - keys.length) ?? []));
    }
    return keys.map((key) => [key, this.values.get(key) ?? '']);
  }

  private placeAfter(key: string): { at: number; block: string[]; index: number } {
    const { blocks } = this;
    const at = firstBeyond(blocks.length - 1, (each) => compareKeys(blocks[each + 1]?.[0] ?? '', key) > 0);
    const block = blocks[at] ?? [];
    return { at, block, index: firstBeyond(block.length, (each) => compareKeys(block[each] ?? '', key) > 0) };
  }
}
