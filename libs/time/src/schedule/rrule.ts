import type { Instant } from '../instant.js';
import { memo } from '../memo.js';
import { answer, quote, refuse } from '../refusal.js';
import { DAY } from '../zones/wall.js';
import { place, readZone, type Zone } from '../zones/zone.js';
import { formatBound, readEnd, type Bound } from './bounds.reader.js';
import type { Pattern } from './pattern.js';
import { Recurrence, type ClockChangeRules } from './recurrence.js';
import { describeRule } from './rrule.describer.js';
import { completeRule, ruleMatcher } from './rrule.matcher.js';
import { readRule, type Rule } from './rrule.reader.js';

const LONGEST_COUNTED = { years: 1000, ms: 1000 * 366 * DAY };

function endless(rule: Rule, starts: Bound): Pattern {
  const whole = completeRule(rule, starts.wall);
  const { FREQ, BYHOUR, BYMINUTE } = rule;
  return {
    describe: () => describeRule(whole),
    namesTimes: FREQ === 'MINUTELY' ? Boolean(BYHOUR && BYMINUTE) : FREQ !== 'HOURLY' || Boolean(BYHOUR),
    after: ruleMatcher(whole, starts.wall),
  };
}

function endingAt(pattern: Pattern, last: Instant, zone: Zone, words: string): Pattern {
  return {
    ...pattern,
    describe: () => `${pattern.describe()}, ${words}`,
    takes: (at) => at <= last,
    after(from) {
      for (let wall = pattern.after(from); wall !== undefined; wall = pattern.after(wall)) {
        const { at, skipped } = place(wall, zone);
        if (at <= last) return wall;
        // A skipped time moves past those that follow it on the clock.
        if (!skipped) break;
      }
      return undefined;
    },
  };
}

type Counted = [rule: string, starts: Bound, zone: string, dst: Partial<ClockChangeRules>];

/** COUNT is turned into an end once, so that no later search has to count from the start. */
const lastCounted = memo(16_384, (json: string): Instant => {
  const [text, starts, zone, dst] = JSON.parse(json) as Counted;
  const rule = readRule(text);
  const ticks = new Recurrence({ pattern: endless(rule, starts), zone: readZone(zone), dst, starts });
  let last = starts.at - 1;
  for (let left = rule.COUNT ?? 0; left > 0; left--) {
    const next = ticks.next(last);
    if (next === undefined) break;
    if (next - starts.at > LONGEST_COUNTED.ms) {
      refuse('bad_schedule', `COUNT=${rule.COUNT} reaches over ${LONGEST_COUNTED.years} years ahead. Leave it out.`);
    }
    last = next;
  }
  return last;
});

function readRuleEnd(until: string, zone: Zone): Bound {
  const end = /^\d{4}-?\d\d-?\d\d(?:T.+)?$/.test(until) ? answer(() => readEnd(until, zone, {})) : undefined;
  return end && 'at' in end
    ? end
    : refuse('bad_schedule', `UNTIL takes a date or an instant, as 20271231 or 20271231T170000Z, not ${quote(until)}.`);
}

export function rulePattern(
  text: string,
  starts: Bound | undefined,
  zone: Zone,
  dst: Partial<ClockChangeRules>,
): Pattern {
  const rule = readRule(text);
  if (!starts) refuse('bad_schedule', 'A rule needs "starts" as its beginning, such as "2027-03-15 09:00".');
  const pattern = endless(rule, starts);
  const { COUNT, UNTIL } = rule;
  if (COUNT) {
    const last = lastCounted(JSON.stringify([text, starts, zone.name, dst] satisfies Counted));
    return endingAt(pattern, last, zone, COUNT === 1 ? 'once' : `${COUNT} times`);
  }
  if (UNTIL === undefined) return pattern;
  const end = readRuleEnd(UNTIL, zone);
  if (end.at < starts.at) refuse('bad_schedule', `UNTIL is ${formatBound(end)}, which is before "starts".`);
  return endingAt(pattern, end.at, zone, `up to ${formatBound(end)}`);
}
