export const VIEWER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const UNITS = [
  ['year', 365.25 * DAY_MS],
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', 60_000],
  ['second', 1000],
] as const;

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'always' });
const FIELDS: Intl.DateTimeFormatOptions = {
  ...{ weekday: 'short', year: 'numeric', month: 'short', day: 'numeric' },
  ...{ hour: 'numeric', minute: '2-digit', second: '2-digit' },
};
const inViewerZone = new Intl.DateTimeFormat(undefined, { ...FIELDS, timeZoneName: 'short' });
const wall = new Intl.DateTimeFormat(undefined, { ...FIELDS, timeZone: 'UTC' });

/** Such as "Fri, Jan 8, 2027, 9:00:00 AM GMT+1", in the viewer's zone and conventions. */
export const formatInstant = (at: string | number): string => inViewerZone.format(new Date(at));

/** The same for a clock that is so far ahead of UTC, with no name. */
export const formatWall = (at: string | number, offsetMs: number): string =>
  wall.format(new Date(at).getTime() + offsetMs);

/** Such as "in 3 days" or "5 minutes ago". */
export function formatDistance(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(ms) >= size * (size < DAY_MS ? 0.99 : 1.5)) ?? [];
  return unit && size ? relative.format(Math.round(ms / size), unit) : 'just now';
}

/** Such as "12 ms" or "1.5 hr". */
export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['millisecond', 1];
  return (ms / size).toLocaleString('en', { style: 'unit', unit, maximumFractionDigits: size > 1 ? 1 : 0 });
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

/** A row cannot tell an item of a loop from a round of a repeat, so it only numbers them. */
export function formatStep(step: string, index?: number): string {
  if (step === '_collect') return 'collecting';
  return index === undefined ? step : `${step} #${index + 1}`;
}
