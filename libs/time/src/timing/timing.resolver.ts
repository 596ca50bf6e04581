import { describeDuration, NO_TIME, shift, type Duration } from '../durations/duration.js';
import { refuseNotPositive } from '../durations/duration.reader.js';
import { LAST_INSTANT, type Instant } from '../instant.js';
import { answer, quote, refuse, within, type Refusal } from '../refusal.js';
import type { TimeSettings, Timing } from '../timing.schema.js';
import { comesRound } from '../until/day.chooser.js';
import { placeParts, refuseIfRivalled, shiftAndExplain } from '../until/until.placer.js';
import { DAY, dayOf, formatClock, MINUTE } from '../zones/wall.js';
import { formatLocal, placeAndExplain, wallAt } from '../zones/zone.js';
import { fractionOf } from './jitter.js';
import { readSurroundings, readTiming, type Plan, type Surroundings } from './timing.reader.js';
import { openingBefore, openingFrom, whyShut, type Opening } from './window.js';

export interface TimingContext {
  /** What the wait counts from. */
  reference: Instant;
  now: Instant;
  settings: TimeSettings;
  /** Fixes the jitter: one seed always gets the same share of it. A number is that share, from 0 to 1. */
  seed?: string | number;
  /** Ten years unless given. */
  longestDelay?: Duration;
  /** A queue's last slot. A `for` counts from it when it lies after the reference. */
  lastSlot?: Instant;
  /** For a date that is no wait's end, such as a birthday: that it is far away casts no doubt on its reading. */
  mayBeFar?: boolean;
}

export interface Note {
  code: 'already_passed';
  message: string;
}

export interface Resolution {
  ok: true;
  /** The instant worked out, even when it is past. */
  at: Instant;
  /** When the wait should end: `at`, unless that is past and the window is shut at present. */
  dueAt: Instant;
  /** The instant has passed and `ifPast` is `skip`. */
  skip: boolean;
  explanation: string[];
  notes: Note[];
}

const TEN_YEARS: Duration = { ...NO_TIME, months: 120 };

function targetOf(
  plan: Plan,
  { reference, lastSlot }: TimingContext,
  explanation: string[],
  daysLater: number,
): Instant {
  const { target, zone } = plan;
  if (target.kind === 'instant') {
    explanation.push(`${target.text} is ${formatLocal(target.at, zone)}.`);
    return target.at;
  }
  if (target.kind === 'parts') {
    const { parts, asWritten } = target;
    if (asWritten) explanation.push(`With the workspace's synonyms, ${quote(asWritten)} reads ${quote(parts.text)}.`);
    return within('until', parts, () => placeParts(parts, reference, plan, explanation, daysLater));
  }
  const from = Math.max(reference, lastSlot ?? reference);
  explanation.push(`Counting from ${from > reference ? "the queue's last slot, " : ''}${formatLocal(from, zone)}.`);
  const at = shiftAndExplain(from, target.duration, plan, explanation);
  // Terms of both signs can add up to nothing from one date and not from another.
  return at > from ? at : refuseNotPositive(describeDuration(target.duration));
}

/** The steps before `ifPast`: the target, `offset` and `at`. */
function nominal(plan: Plan, context: TimingContext, explanation: string[], daysLater = 0): Instant {
  let at = targetOf(plan, context, explanation, daysLater);
  if (plan.offset) at = shiftAndExplain(at, plan.offset, plan, explanation, 'Offset,');
  if (plan.at === undefined) return at;
  at = placeAndExplain(dayOf(wallAt(at, plan.zone)) * DAY + plan.at, plan.zone, explanation);
  explanation.push(`At ${formatClock(plan.at)} on that day: ${formatLocal(at, plan.zone)}.`);
  return at;
}

/** More days than lie between any two instants. */
const MOST_DAYS = 2 ** 22;

/** A phrase's next occurrence is what it means on a later day. This finds the first day on which that is not past. */
function daysUntilNext(plan: Plan, context: TimingContext): number {
  const isPast = (days: number): boolean => nominal(plan, context, [], days) < context.now;
  let [past, ahead] = [0, 1];
  while (ahead < MOST_DAYS && isPast(ahead)) [past, ahead] = [ahead, ahead * 2];
  while (ahead - past > 1) {
    const middle = Math.floor((past + ahead) / 2);
    if (isPast(middle)) past = middle;
    else ahead = middle;
  }
  return ahead;
}

function withJitter(
  at: Instant,
  around: Surroundings,
  seed: string | number,
  explanation: string[],
  opening?: Opening,
): Instant {
  if (!around.jitter) return at;
  // Spread over the room that is left rather than cut off at it, or waits would pile up on the closing instant.
  const room = Math.min(shift(at, around.jitter, around), (opening?.closesAt ?? Infinity) - 1) - at;
  const most = Math.max(room, 0);
  const ms = Math.floor(typeof seed === 'number' ? seed * most : fractionOf(seed) * (most + 1));
  return shiftAndExplain(at, { ...NO_TIME, ms }, around, explanation, 'Jitter,');
}

/** The steps after `ifPast`: `window` and `jitter`. */
function adjusted(
  at: Instant,
  around: Surroundings,
  { now, seed = '' }: TimingContext,
  explanation: string[],
): Instant {
  const { window, zone } = around;
  if (!window) return withJitter(at, around, seed, explanation);
  const next = openingFrom(at, window, around);
  if (next.opensAt <= at) {
    explanation.push('That is inside the window.');
    return withJitter(at, around, seed, explanation, next);
  }
  let why = whyShut(at, window, around);
  if (window.move === 'earlier') {
    const previous = openingBefore(at, window, around);
    const lastMinute = Math.max(previous.opensAt, previous.closesAt - MINUTE);
    if (lastMinute >= now) {
      explanation.push(`${why}, so it moves back to ${formatLocal(lastMinute, zone)}.`);
      return withJitter(lastMinute, around, seed, explanation, previous);
    }
    why += ' and the previous opening has passed';
  }
  explanation.push(`${why}, so it moves to ${formatLocal(next.opensAt, zone)}.`);
  return withJitter(next.opensAt, around, seed, explanation, next);
}

/** The window's next opening, with jitter, if it is shut at present. */
function reopening(
  around: Surroundings,
  { now, seed = '' }: TimingContext,
  explanation: string[],
): Instant | undefined {
  const next = around.window && openingFrom(now, around.window, around);
  if (!next || next.opensAt <= now) return undefined;
  explanation.push(`The window is shut at present, so the wait lasts until ${formatLocal(next.opensAt, around.zone)}.`);
  return withJitter(next.opensAt, around, seed, explanation, next);
}

function checkLongest(at: Instant, plan: Plan, { reference, longestDelay = TEN_YEARS }: TimingContext): void {
  const { months, days, businessDays, ms } = longestDelay;
  // Most waits are nowhere near the limit, and need no calendar arithmetic to show it.
  const surelyAllowed =
    Math.min(months, days, businessDays) < 0 ? 0 : (months * 28 + days + businessDays - 2) * DAY + ms;
  if (at <= LAST_INSTANT && (at - reference <= surelyAllowed || at <= shift(reference, longestDelay, plan))) return;
  const fact = `${formatLocal(at, plan.zone)} is later than the longest delay, ${describeDuration(longestDelay)}, allows`;
  refuse('too_far', `${fact}. Check the date, or raise the workflow's limits.delay.`);
}

function resolve(timing: Timing, context: TimingContext): Resolution {
  const plan = readTiming(timing, context.settings);
  const { now } = context;
  let explanation: string[] = [];
  let at = nominal(plan, context, explanation);
  if (plan.target.kind === 'parts' && !context.mayBeFar) {
    within('until', plan.target.parts, (parts) => refuseIfRivalled(parts, at, plan, context.reference));
  }

  if (at < now && plan.ifPast === 'next' && plan.target.kind === 'parts' && comesRound(plan.target.parts)) {
    explanation = [`${formatLocal(at, plan.zone)} has passed, so the next occurrence is taken.`];
    at = nominal(plan, context, explanation, daysUntilNext(plan, context));
  }
  const notes: Note[] = [];
  if (at < now) {
    const passed = `${formatLocal(at, plan.zone)} has already passed`;
    if (plan.ifPast === 'fail') refuse('already_passed', `${passed}, and ifPast is fail. Give a later time.`);
    const skip = plan.ifPast === 'skip';
    notes.push({ code: 'already_passed', message: `${passed}${skip ? ', so the step is skipped' : ''}.` });
    explanation.push(`That has already passed, so ${skip ? 'the step is skipped' : 'it goes on as soon as it may'}.`);
    if (skip) return { ok: true, at, dueAt: at, skip, explanation, notes };
  }

  at = adjusted(at, plan, context, explanation);
  checkLongest(at, plan, context);
  const dueAt = (at < now ? reopening(plan, context, explanation) : undefined) ?? at;
  return { ok: true, at, dueAt, skip: false, explanation, notes };
}

/** When a wait ends, and why. It reads no clock and does not depend on the host's zone or locale. */
export function resolveTiming(timing: Timing, context: TimingContext): Resolution | Refusal {
  return answer(() => resolve(timing, context));
}

/** For a wait that ends late: the present if its window is open or it has none, else the next opening. */
export function nextOpening(timing: Timing, context: TimingContext): { ok: true; at: Instant } | Refusal {
  if (!timing.window) return { ok: true, at: context.now };
  return answer(() => ({
    ok: true,
    at: reopening(readSurroundings(timing, context.settings), context, []) ?? context.now,
  }));
}
