const DAY_MS = 86_400_000;

/** A month is written as 2027-03, and a day as 2027-03-25. Both are of the schedule's own zone. */
export function monthAfter(month: string, by: number): string {
  const first = new Date(`${month}-01T00:00:00Z`);
  first.setUTCMonth(first.getUTCMonth() + by);
  return first.toISOString().slice(0, 7);
}

/** From Monday to Sunday, with gaps for the days of other months. */
export function weeksOf(month: string): (string | undefined)[][] {
  const first = Date.parse(`${month}-01`);
  const length = (Date.parse(`${monthAfter(month, 1)}-01`) - first) / DAY_MS;
  const gap = (new Date(first).getUTCDay() + 6) % 7;
  const dayAt = (index: number): string | undefined =>
    index >= 0 && index < length ? new Date(first + index * DAY_MS).toISOString().slice(0, 10) : undefined;
  return Array.from({ length: Math.ceil((gap + length) / 7) }, (_row, week) =>
    Array.from({ length: 7 }, (_cell, day) => dayAt(7 * week + day - gap)),
  );
}

/** The day in such a text as "Thursday 2027-03-25 09:00". */
export const dayIn = (local = ''): string => /\d{4}-\d\d-\d\d/.exec(local)?.[0] ?? '';
