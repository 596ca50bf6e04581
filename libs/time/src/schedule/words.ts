// What the descriptions of schedules share.

// prettier-ignore
const MONTHS = ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'];
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

export const monthName = (month: number): string => MONTHS[month - 1] ?? '';

/** A negative place counts from the end: `last`, `second last`. */
export function ordinal(nth: number): string {
  if (nth < 0) return nth === -1 ? 'last' : `${ordinal(-nth)} last`;
  const suffix = Math.floor(nth / 10) % 10 === 1 ? undefined : ['st', 'nd', 'rd'][(nth % 10) - 1];
  return ORDINALS[nth - 1] ?? `${nth}${suffix ?? 'th'}`;
}

/** `Every week`, `Every 2 weeks`. */
export const everyWords = (count: number, unit: string): string =>
  count === 1 ? `Every ${unit}` : `Every ${count} ${unit}s`;

export const andList = (items: string[]): string =>
  [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(' and ');

/** Each stretch of consecutive values, as its first and last. */
export function runsOf(values: number[]): [number, number][] {
  const ends = values.filter((value) => !values.includes(value + 1));
  return values.filter((value) => !values.includes(value - 1)).map((first, index) => [first, ends[index] ?? first]);
}

export function listed(values: number[], name: (value: number) => string = String): string {
  return andList(
    runsOf(values).flatMap(([first, last]) =>
      last - first > 1 ? `${name(first)} through ${name(last)}` : [...new Set([first, last])].map(name),
    ),
  );
}
