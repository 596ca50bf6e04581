import { formatClock, HOUR, MINUTE, WEEKDAYS } from '../zones/wall.js';
import type { PlacedDay } from './cron.days.js';
import type { Chosen, Cron } from './cron.matcher.js';
import { andList, listed, monthName, ordinal, runsOf } from './words.js';

// The words come from the values that match, not from how they were written, so a step is only called one if it is even.

const MOST_TIMES_LISTED = 6;

const clock = (hour: number, minute: number): string => formatClock(hour * HOUR + minute * MINUTE);
const weekdayName = (weekday: number): string => WEEKDAYS[(weekday + 6) % 7] ?? '';

/** The gap between values that go from 0 evenly all the way round a dial. */
function evenStep(values: number[], dial: number): number | undefined {
  const step = dial / values.length;
  return values.every((value, index) => value === index * step) ? step : undefined;
}

function timeWords(minutes: number[], hours: number[]): string {
  const [minuteStep, hourStep] = [evenStep(minutes, 60), evenStep(hours, 24)];
  const runs = runsOf(hours);
  const [minute = 0] = minutes;
  if (minuteStep === 60 && hourStep && hourStep > 1 && hourStep < 12) return `On the hour, every ${hourStep} hours`;
  const isOnceInEachRun = minutes.length === 1 && runs.some(([first, last]) => first === last);
  if (isOnceInEachRun || (hours.length * minutes.length <= MOST_TIMES_LISTED && hourStep !== 1)) {
    return `At ${andList(hours.flatMap((hour) => minutes.map((value) => clock(hour, value))))}`;
  }
  const withinHour = minuteStep
    ? `Every ${{ 1: 'minute', 60: 'hour' }[minuteStep] ?? `${minuteStep} minutes`}`
    : `At ${listed(minutes)} ${minutes.join() === '1' ? 'minute' : 'minutes'} past the hour`;
  if (hourStep === 1) return withinHour;
  const spans = runs.map(([first, last]) => `from ${clock(first, minute)} to ${clock(last, minutes.at(-1) ?? 0)}`);
  return `${withinHour}, ${andList(spans)}`;
}

function placedWords(placed: PlacedDay): string {
  if (placed.kind === 'nearestWeekday') return `the weekday nearest day ${placed.day}`;
  if (placed.kind === 'nth') {
    return `the ${placed.nth === 'last' ? 'last' : ordinal(placed.nth)} ${weekdayName(placed.weekday)}`;
  }
  const { daysBefore, nearestWeekday } = placed;
  if (daysBefore === 0) return nearestWeekday ? 'the last weekday' : 'the last day';
  const day = daysBefore === 1 ? 'the day before the last day' : `the day ${daysBefore} days before the last day`;
  return nearestWeekday ? `the weekday nearest ${day}` : day;
}

function dayWords(days: Chosen, weekdays: Chosen): string {
  const dates = days.free || days.values.length === 0 ? [] : [`day ${listed(days.values)}`];
  const ofMonth = [...dates, ...[...days.placed, ...weekdays.placed].map(placedWords)];
  // Sunday ends the week, unless Monday follows it and Saturday does not.
  const sundayFirst = weekdays.values.includes(1) && !weekdays.values.includes(6);
  const ordered = weekdays.values.map((weekday) => weekday || (sundayFirst ? 0 : 7)).sort();
  const ofWeek = weekdays.free ? '' : listed(ordered, weekdayName);
  if (ofMonth.length === 0) return ofWeek && (ofWeek.includes('through') ? ofWeek : `only on ${ofWeek}`);
  return `on ${andList(ofMonth)} of the month${ofWeek && `, and on ${ofWeek}`}`;
}

export function describeCron({ minutes, hours, days, months, weekdays }: Cron): string {
  const time = timeWords(minutes.values, hours.values);
  const inMonths = months.values.length < 12 ? `only in ${listed(months.values, monthName)}` : '';
  const dates = [dayWords(days, weekdays), inMonths].filter(Boolean);
  return [time, ...(dates.length === 0 && /^At \d\d:/.test(time) ? ['every day'] : dates)].join(', ');
}
