import { type Mapping, mappingOf, textOf, withMembers } from './value.js';

export const REPEATS = {
  hour: 'Every hour',
  day: 'Every day',
  weekday: 'Every weekday',
  week: 'Every week',
  month: 'Every month',
  interval: 'At an interval',
  cron: 'Custom cron',
  rrule: 'By an RFC 5545 rule',
};
export type Repeat = keyof typeof REPEATS;

const WORDS = ['hour', 'day', 'weekday', 'week', 'month'] as const;

export function repeatOf(schedule: unknown): Repeat {
  const { cron, rrule, every } = mappingOf(schedule);
  if (cron !== undefined) return 'cron';
  if (rrule !== undefined) return 'rrule';
  return WORDS.find((word) => word === textOf(every).trim().toLowerCase()) ?? 'interval';
}

/** The keys that say how it repeats. */
export const PATTERN_KEYS = ['every', 'cron', 'rrule', 'on', 'at'];

export const hasTimeOfDay = (repeat: Repeat): boolean => ['day', 'weekday', 'week', 'month'].includes(repeat);

/** Those keys, for a way of repeating that has had none yet. */
export function patternFor(repeat: Repeat): Mapping {
  if (repeat === 'cron') return { cron: '0 9 * * 1-5' };
  if (repeat === 'rrule') return { rrule: 'FREQ=MONTHLY;BYDAY=-1FR' };
  if (repeat === 'interval') return { every: '2 weeks' };
  if (repeat === 'hour') return { every: repeat, at: ':00' };
  return withMembers(
    { every: repeat, at: '09:00' },
    { on: repeat === 'week' ? 'mon' : repeat === 'month' ? 1 : undefined },
  );
}
