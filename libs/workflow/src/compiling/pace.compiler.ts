import { stringifyJson } from '@morrow/json';
import { approximateMs, checkZone, readDuration, readSchedule, type Refusal, type Schedule } from '@morrow/time';
import type { CompiledTiming, Pace } from '../compiled.js';
import type { Render } from '../expressions/expression.js';
import { compileValue } from '../expressions/liquid/template.js';
import type { Location } from '../expressions/location.js';
import { lastingRefusal, type TimeRules } from './timing.rules.js';
import { compileMembers } from './wait.compiler.js';

/** Without a floor, one run could keep a server busy and fill its log. */
export const SHORTEST_ROUND_MS = 100;
export const TOO_FAST = `Rounds must be at least ${SHORTEST_ROUND_MS} milliseconds apart.`;

const varies = (location: Location, value: unknown): boolean => location.hasTokens(JSON.stringify(value) ?? '');

/** The refusal that a schedule would meet whatever its tokens gave. */
function scheduleRefusal(location: Location, schedule: Schedule, { settings }: TimeRules): Refusal | undefined {
  const open = Object.entries(schedule).flatMap(([key, value]) => (varies(location, value) ? key : []));
  const standIns: Schedule = {
    timezone: 'UTC',
    at: undefined,
    on: /week/i.test(JSON.stringify(schedule.every) ?? '') ? 'mon' : 1,
  };
  if (open.every((key) => key in standIns)) {
    const fixed = Object.fromEntries(open.map((key) => [key, standIns[key as keyof Schedule]]));
    const read = readSchedule({ ...schedule, ...fixed }, settings);
    return read.ok || open.includes(read.field ?? '') ? undefined : read;
  }
  const refusal =
    schedule.timezone === undefined || open.includes('timezone') ? undefined : checkZone(schedule.timezone);
  return refusal && { ...refusal, field: 'timezone' };
}

function checkPace(location: Location, pace: Pace, rules: TimeRules): void {
  if ('schedule' in pace) {
    const refusal = scheduleRefusal(location, pace.schedule, rules);
    if (refusal) location.at('schedule', ...(refusal.field?.split('.') ?? [])).report(refusal.code, refusal.message);
  } else if (!varies(location, pace.every)) {
    const read = readDuration(pace.every);
    const refusal = read.ok ? lastingRefusal(location, { for: pace.every }, rules) : read;
    if (refusal) location.at('every').report(refusal.code, refusal.message);
    else if (read.ok && approximateMs(read.duration) < SHORTEST_ROUND_MS)
      location.at('every').report('too_fast', TOO_FAST);
  }
}

/** A subject may keep its days as a list, which text would print as JSON. */
function compileSchedule(location: Location, { on, ...rest }: Schedule): Render<Pace> {
  const others = compileMembers(location, rest) as Render<Schedule>;
  const days =
    typeof on === 'string'
      ? location.at('on').part((part) => compileValue(part, on))
      : compileMembers(location.at('on'), on);
  const textOf = (day: unknown): string => (typeof day === 'string' ? day : stringifyJson(day));
  return (scope) => {
    const given = days(scope);
    return {
      schedule: { ...others(scope), on: given === undefined ? given : [given].flat().slice(0, 100).map(textOf) },
    };
  };
}

/** `location` is that of the `repeat`. */
export function compilePace(location: Location, pace: Pace, rules: TimeRules): CompiledTiming<Pace> {
  if (location.compilation.options) checkPace(location, pace, rules);
  return {
    timing: location.expression((inner) =>
      'schedule' in pace
        ? compileSchedule(inner.at('schedule'), pace.schedule)
        : (compileMembers(inner, pace) as Render<Pace>),
    ),
    from: 'step',
    source: stringifyJson(pace),
  };
}
