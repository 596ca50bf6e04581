import {
  describeDuration,
  formatInstant,
  nextOpening,
  resolveTiming,
  type Instant,
  type Resolution,
  type Timing,
} from '@morrow/time';
import type { CompiledTiming, Evaluated, Pace, Step } from '@morrow/workflow';
import type { Wait } from '../../state/run.js';
import { joinLine, queueLine, readLine, stepLine } from '../lines/lines.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { watchExpiry } from '../steps/expiry.js';
import { endRepeat } from '../steps/repeat-end.js';
import { failStep, forgetTiming, haltWait } from '../steps/step-end.js';
import { arm, disarm, listens } from '../timers.js';
import { closingEarly } from './early-close.js';
import { follow } from './following.js';
import { SCHEDULE_ENDED, tickAfter } from './pace.js';

type TimingContext = Parameters<typeof resolveTiming>[1];
type AnyTiming = CompiledTiming | CompiledTiming<Pace>;
type Reading = Evaluated<{ timing: Timing; resolution: Resolution }>;

export function timingContext({ edit, key }: RunStep, reference: Instant, now = edit.now): TimingContext {
  return {
    reference,
    now,
    settings: edit.settings,
    seed: edit.decision.environment.jitterShare ?? `${edit.run.id}.${key}`,
    longestDelay: edit.workflow.limits.delay,
  };
}

function readRound(
  repeat: RunStep,
  pace: CompiledTiming<Pace>,
  context: TimingContext,
  every?: Timing['for'],
): Reading {
  const tick = tickAfter(repeat, pace, context.reference, every);
  if (!tick.ok) return tick;
  const resolution = resolveTiming(tick.value.timing, context);
  if (!resolution.ok) return resolution;
  // That a round is overdue is in its explanation. As a note it would be repeated for as long as the rounds are slow.
  const explanation = [tick.value.why, ...resolution.explanation];
  return {
    ok: true,
    value: { timing: { for: tick.value.every }, resolution: { ...resolution, explanation, notes: [] } },
  };
}

const isPace = ({ step: { body } }: RunStep, compiled: AnyTiming): compiled is CompiledTiming<Pace> =>
  body.kind === 'repeat' && compiled.timing === body.pace.timing;

/** A `for` that has been read once is given as `duration`, and stands whatever its tokens say now. */
function read(runStep: RunStep, compiled: AnyTiming, context: TimingContext, duration?: Timing['for']): Reading {
  if (isPace(runStep, compiled)) return readRound(runStep, compiled, context, duration);
  const rendered = compiled.timing.evaluate(scopeOf(runStep, context.reference));
  if (!rendered.ok) return rendered;
  const timing = duration === undefined ? rendered.value : { ...rendered.value, for: duration };
  const resolution = resolveTiming(timing, context);
  return resolution.ok ? { ok: true, value: { timing, resolution } } : resolution;
}

/** The timing behind one of a step's waits. */
export function timingOf({ wait: delay, body }: Step, wait: Wait | undefined): AnyTiming | undefined {
  if (wait?.kind === 'delay') return delay;
  if (wait?.kind === 'round') return body.kind === 'repeat' ? body.pace : undefined;
  if (wait?.kind === 'collect') return body.kind === 'collect' ? body.timing : undefined;
  return wait?.kind === 'waitFor' && body.kind === 'waitFor' ? body.timeout : undefined;
}

/** With no timing, a `waitFor` or a collection ends with the longest delay, so that it is a wait like any other. */
export function longestWait({ workflow: { limits } }: RunEdit): CompiledTiming {
  const value = { for: limits.delay ? describeDuration(limits.delay) : '10 years' };
  return { from: 'step', source: '', timing: { reads: new Set(), evaluate: () => ({ ok: true, value }) } };
}

/** A waiting step moves with its subject if its timing or a `notAfter` around it reads that. */
export function followIfRead(runStep: RunStep): void {
  const { run, workflow } = runStep.edit;
  if (!workflow.readsAttributes || run.test || runStep.seen?.follows) return;
  follow(runStep, [
    runStep.seen?.wait?.read && timingOf(runStep.step, runStep.seen?.wait)?.timing,
    ...runStep.lineage.map(({ step }) => step.notAfter),
  ]);
}

/** Leaves a step delayed until its wait ends or it wins its lock. */
export function park(runStep: RunStep, on: 'wait' | 'lock'): void {
  const { state } = runStep;
  state.parked = on;
  runStep.setStatus('delayed');
  followIfRead(runStep);
  const wait = state.collect ? (state.wait = closingEarly(runStep)) : state.wait;
  if (on === 'lock') arm(runStep, 'lock', runStep.edit.now);
  else if (wait) arm(runStep, 'wait', wait.held ? wait.dueAt : Math.max(wait.dueAt, runStep.edit.now));
  watchExpiry(runStep);
}

/** Run now has ended a wait at once, though the events from before it are still to be applied. */
export const endOfWait = ({ seen }: RunStep): Instant =>
  Math.min(seen?.wait?.dueAt ?? Infinity, seen?.timers?.intake?.dueAt ?? Infinity);

export function moveWait(runStep: RunStep, wait: Wait, dueAt: Instant, note?: { code: string; why: string }): void {
  if (note) {
    const message = `${note.why}, so the wait moved from ${formatInstant(wait.dueAt)} to ${formatInstant(dueAt)}.`;
    runStep.note({ code: note.code, message });
  }
  disarm(runStep, 'wait');
  runStep.state.wait = { ...wait, dueAt };
  park(runStep, 'wait');
}

/** Notes what a timing gave. False when that ends the step: the timing was refused, or says to skip. */
function accept(runStep: RunStep, reading: Reading): reading is Reading & { ok: true } {
  if (!reading.ok) {
    if (reading === SCHEDULE_ENDED) endRepeat(runStep, reading);
    else failStep(runStep, reading);
    return false;
  }
  const { notes, skip } = reading.value.resolution;
  const reason = skip ? notes.find(({ code }) => code === 'already_passed') : undefined;
  for (const note of notes) if (note !== reason) runStep.note(note);
  if (reason) haltWait(runStep, { status: 'skipped', note: reason });
  return !reason;
}

function waitFrom(kind: Wait['kind'], reading: Reading & { ok: true }, { reference, now }: TimingContext): Wait {
  const { timing, resolution } = reading.value;
  return {
    kind,
    dueAt: resolution.dueAt,
    explanation: resolution.explanation,
    read: { at: resolution.at, now, reference, for: timing.for },
    timing: timing.window && timing,
    slot: kind === 'round' || kind === 'collect' ? resolution.dueAt : undefined,
  };
}

function queueOf(runStep: RunStep, { queue }: AnyTiming): Evaluated<string | undefined> {
  const { run } = runStep.edit;
  if (!queue || run.test) return { ok: true, value: undefined };
  if (queue === true) return { ok: true, value: stepLine(run.workflow, runStep.step.id) };
  const name = queue.evaluate(scopeOf(runStep));
  return name.ok ? { ok: true, value: queueLine(name.value) } : name;
}

/** Works out a step's wait and takes its slot in a queue. Undefined when that ended the step. */
export function planWait(
  runStep: RunStep,
  kind: Wait['kind'],
  compiled: AnyTiming,
  readyAt: Instant,
): Wait | undefined {
  const { decision, stepsBeganAt, now } = runStep.edit;
  const queue = queueOf(runStep, compiled);
  if (!queue.ok) return void failStep(runStep, queue);
  const line = queue.value === undefined ? undefined : readLine(decision, queue.value);
  const reference = compiled.from === 'run' ? stepsBeganAt : readyAt;
  // Which events a collection takes must not depend on how late it was opened.
  const context = timingContext(runStep, reference, kind === 'collect' ? reference : now);
  context.lastSlot = line?.lastSlot;
  const reading = read(runStep, compiled, context);
  const wait = reading.ok ? (runStep.state.wait = waitFrom(kind, reading, context)) : undefined;
  if (!accept(runStep, reading) || !wait) return undefined;
  if (line && queue.value !== undefined) {
    const slot = wait.dueAt;
    wait.queue = { ...joinLine(runStep, queue.value, { ...line, lastSlot: Math.max(slot, line.lastSlot ?? 0) }), slot };
    wait.timing = reading.value.timing;
    wait.read = undefined;
  }
  return wait;
}

export function noteTestWait(runStep: RunStep, { dueAt }: Wait): void {
  const message = `A test does not wait. A live run would wait until ${formatInstant(dueAt)}.`;
  runStep.note({ code: 'test_skipped_wait', message });
}

/** Starts a step's `delay` or `later`. True when the step may go on at once. */
export function startDelay(runStep: RunStep, compiled: CompiledTiming, readyAt: Instant): boolean {
  const { run, now } = runStep.edit;
  const wait = planWait(runStep, 'delay', compiled, readyAt);
  if (!wait) return false;
  if (run.test) noteTestWait(runStep, wait);
  else if (wait.dueAt > now || wait.queue || listens(runStep)) {
    // Even a wait that has passed must keep its turn in a queue, and let a cancel or a new date in the backlog go first.
    park(runStep, 'wait');
    return false;
  }
  forgetTiming(runStep);
  return true;
}

/** What a waiting step's timing gives at the present of its last reading, if it can be read. */
export function readAsBefore(runStep: RunStep, { kind, read: before }: Wait): Wait | undefined {
  const compiled = timingOf(runStep.step, runStep.seen?.wait);
  if (!compiled || !before) return undefined;
  const context = timingContext(runStep, before.reference, before.now);
  const reading = read(runStep, compiled, context, before.for);
  return reading.ok ? waitFrom(kind, reading, context) : undefined;
}

/**
 * Reads a waiting step's timing again. True when its answer stands; otherwise the wait has moved or the step has
 * ended. On `follow`, a timing that cannot be read leaves the wait alone: the subject may yet be mended.
 */
export function readAgain(runStep: RunStep, occasion: 'follow' | 'wake'): boolean {
  const { decision, now } = runStep.edit;
  const compiled = timingOf(runStep.step, runStep.seen?.wait);
  const wait = runStep.seen?.wait;
  if (!compiled || !wait?.read) return true;
  const { reads } = compiled.timing;
  const othersChanged = reads.has('steps') || decision.workspace.changedAt >= wait.read.now;
  const mayDiffer = reads.has('subject') || (occasion === 'wake' && othersChanged);
  if (!mayDiffer || (occasion === 'wake' && wait.read.for !== undefined)) return true;

  // Asked at the present of its last reading, an unchanged timing gives the same answer and never counts as past.
  if (readAsBefore(runStep, wait)?.read?.at === wait.read.at) return true;

  // A schedule that has changed begins with its next tick, and not with one that it would have had.
  const passed = wait.kind === 'round' ? Math.min(now, wait.dueAt - 1) : -Infinity;
  const context = timingContext(runStep, Math.max(wait.read.reference, passed), now);
  const reading = read(runStep, compiled, context, wait.read.for);
  if (!reading.ok && occasion === 'follow' && reading.code !== 'already_passed' && reading !== SCHEDULE_ENDED) {
    const note = { code: 'not_moved', message: `The subject changed, and the wait stays: ${reading.message}` };
    if (runStep.seen?.notes.at(-1)?.message !== note.message) runStep.note(note);
    return true;
  }
  if (!accept(runStep, reading)) return false;
  const moved = waitFrom(wait.kind, reading, context);
  const why = occasion === 'follow' ? 'The subject changed' : 'The timing gave another answer when read again';
  moveWait(runStep, { ...moved, dueAt: wait.dueAt }, moved.dueAt, { code: 'moved', why });
  return false;
}

/** When the wait's window opens again, if it is shut at an instant. */
export function shutUntil(runStep: RunStep, wait: Wait, at: Instant): Instant | undefined {
  // A collection that closes before its timing ends does not go by that timing's window.
  const isTimed = wait.kind !== 'waitFor' && wait.dueAt >= (wait.slot ?? wait.dueAt);
  const opening = wait.timing?.window && isTimed && nextOpening(wait.timing, timingContext(runStep, at, at));
  return opening && opening.ok && opening.at > at ? opening.at : undefined;
}
