// When the next round of a repeat is due.
import {
  approximateMs,
  describeDuration,
  formatInstant,
  intervalAfter,
  readDuration,
  readSchedule,
  type DurationValue,
  type Instant,
  type Schedule,
  type Timing,
} from '@morrow/time';
import { SHORTEST_ROUND_MS, TOO_FAST, type CompiledTiming, type Evaluated, type Pace } from '@morrow/workflow';
import type { RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';

export const SCHEDULE_ENDED = {
  ok: false,
  code: 'schedule_ended',
  message: 'Its schedule has no further tick.',
} as const;

/** `every` is the interval, if that is what it goes by. */
type Tick = Evaluated<{ timing: Timing; why: string; every?: DurationValue }>;

/** The same for every round, so that `now` moves no schedule. */
const evaluate = (repeat: RunStep, { timing }: CompiledTiming<Pace>): Evaluated<Pace> =>
  timing.evaluate(scopeOf(repeat.children[0] ?? repeat, repeat.seen?.startedAt));

function tickOf({ edit, seen }: RunStep, schedule: Schedule, after: Instant): Tick {
  const read = readSchedule(schedule, edit.settings);
  if (!read.ok) return read;
  const { timezone, description } = read.schedule;
  let at = read.schedule.next(after);
  const last = seen?.parked || !seen?.repeat?.begun ? undefined : seen.wait?.slot;
  // A schedule that lacks the last round's tick has changed since, and owes none of those that it would have had.
  if (at !== undefined && at < edit.now && last !== undefined && read.schedule.next(last - 1) !== last)
    at = read.schedule.next(edit.now);
  if (at === undefined) return SCHEDULE_ENDED;
  return { ok: true, value: { timing: { until: formatInstant(at), timezone }, why: `${description}.` } };
}

/** Another interval than the last round had counts from that round. */
function intervalOf({ edit, seen }: RunStep, every: DurationValue, after: Instant): Tick {
  const read = readDuration(every);
  if (!read.ok) return read;
  if (approximateMs(read.duration) < SHORTEST_ROUND_MS) return { ok: false, code: 'too_fast', message: TOO_FAST };
  const [text, progress] = [describeDuration(read.duration), seen?.repeat];
  if (progress && progress.every?.text !== text) progress.every = { text, from: progress.at };
  const from = progress?.every?.from ?? after;
  const until = formatInstant(intervalAfter(from, read.duration, after, edit.settings));
  return { ok: true, value: { timing: { until }, why: `Every ${text}, counted from ${formatInstant(from)}.`, every } };
}

/** The first round after an instant. An interval that has been read once is given as `every`, and stands for this wait. */
export function tickAfter(repeat: RunStep, pace: CompiledTiming<Pace>, after: Instant, every?: DurationValue): Tick {
  const read: Evaluated<Pace> = every === undefined ? evaluate(repeat, pace) : { ok: true, value: { every } };
  if (!read.ok) return read;
  const { value } = read;
  return 'schedule' in value ? tickOf(repeat, value.schedule, after) : intervalOf(repeat, value.every, after);
}

/** The newest overdue tick, if the schedule asks for one so late to be skipped. Unless it does, one is made up. */
export function missedTick(repeat: RunStep, pace: CompiledTiming<Pace>): Instant | undefined {
  const { now, settings } = repeat.edit;
  const { slot, dueAt } = repeat.seen?.wait ?? {};
  const read = slot !== undefined && slot === dueAt && evaluate(repeat, pace);
  if (!read || !read.ok || !('schedule' in read.value)) return undefined;
  const { schedule } = read.value;
  const reading = (schedule.missed ?? schedule.grace) !== undefined && readSchedule(schedule, settings);
  if (!reading || !reading.ok || reading.schedule.missed !== 'skip') return undefined;
  const newest = reading.schedule.latest(slot, now) ?? slot;
  return now - newest > reading.schedule.graceMs ? newest : undefined;
}
