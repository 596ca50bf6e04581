/** Edits are adding, dropping or changing a letter, and swapping two. */
function distance(a: string, b: string): number {
  let earlier: number[] = [];
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swapped = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? earlier[j - 1]! + 1 : Infinity;
      next.push(Math.min(row[j + 1]! + 1, next[j]! + 1, row[j]! + (a[i] === b[j] ? 0 : 1), swapped));
    }
    [earlier, row] = [row, next];
  }
  return row[b.length]!;
}

/** The share of a word that may differ: a slip of the fingers, or more where both begin alike, as "retries" and "retry". */
function allowance(a: string, b: string): number {
  const isSwappedPair = a.length === 2 && b === `${a[1]}${a[0]}`;
  return isSwappedPair || (a.length >= 4 && b.startsWith(a.slice(0, 4))) ? 1 / 2 : 1 / 3;
}

/** Of the known words that are near, the one that takes the fewest edits to reach. */
function nearest(word: string, known: Iterable<string>): string | undefined {
  const typed = word.slice(0, 64).toLowerCase();
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of known) {
    const lower = candidate.slice(0, 64).toLowerCase();
    const edits = distance(typed, lower) / Math.max(typed.length, lower.length);
    if (edits < least && edits <= allowance(typed, lower)) [best, least] = [candidate, edits];
  }
  return best;
}

/** A sentence to append to a message, or nothing when no known word is near. */
export function suggestion(word: string, known: Iterable<string>): string {
  const best = nearest(word, known);
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
