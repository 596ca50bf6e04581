import { previewSchedule, readSchedule, type Schedule, type TimeSettings } from '../index.js';

export function read(schedule: Schedule, settings: TimeSettings = {}) {
  const result = readSchedule(schedule, settings);
  if (!result.ok) throw new Error(result.message);
  return result.schedule;
}

/** The first ticks on the schedule's own clock, as `2027-03-14 03:30`. */
export const localTicks = (schedule: Schedule, count: number, after = '1990-01-01T00:00Z', settings = {}) =>
  previewSchedule(read(schedule, settings), Date.parse(after), count).occurrences.map(({ local }) =>
    local.replace(/^\w+ /, ''),
  );

/** By `next` alone, as the engine asks. */
export function ticksBetween(schedule: Schedule, after: number, upTo: number) {
  const [recurrence, ticks] = [read(schedule), [] as number[]];
  for (let at = recurrence.next(after); at !== undefined && at <= upTo; at = recurrence.next(at)) ticks.push(at);
  return ticks;
}
