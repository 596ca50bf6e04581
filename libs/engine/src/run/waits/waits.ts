import { formatInstant, nextOpening, resolveTiming, type Instant, type Resolution, type Timing } from '@morrow/time';
import type { CompiledTiming, Evaluated, Step } from '@morrow/workflow';
import type { Wait } from '../../state/run.js';
import { joinLine, queueLine, readLine, stepLine } from '../lines/lines.js';
import type { RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { watchExpiry } from '../steps/expiry.js';
import { failStep, forgetTiming, haltWait } from '../steps/step-end.js';
import { arm, disarm, listens } from '../timers.js';
import { follow } from './following.js';

type TimingContext = Parameters<typeof resolveTiming>[1];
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

/** A `for` that has been read once is given as `duration`, and stands whatever its tokens say now. */
function read(runStep: RunStep, compiled: CompiledTiming, context: TimingContext, duration?: Timing['for']): Reading {
  const rendered = compiled.timing.evaluate(scopeOf(runStep, context.reference));
  if (!rendered.ok) return rendered;
  const timing = duration === undefined ? rendered.value : { ...rendered.value, for: duration };
  const resolution = resolveTiming(timing, context);
  return resolution.ok ? { ok: true, value: { timing, resolution } } : resolution;
}

/** The timing behind one of a step's waits. */
export function timingOf(step: Step, wait: Wait | undefined): CompiledTiming | undefined {
  if (wait?.kind === 'delay') return step.wait;
  return wait?.kind === 'waitFor' && step.body.kind === 'waitFor' ? step.body.timeout : undefined;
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
  const { wait } = state;
  if (on === 'lock') arm(runStep, 'lock', runStep.edit.now);
  else if (wait) arm(runStep, 'wait', wait.held ? wait.dueAt : Math.max(wait.dueAt, runStep.edit.now));
  watchExpiry(runStep);
}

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
    failStep(runStep, reading);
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
  };
}

function queueOf(runStep: RunStep, { queue }: CompiledTiming): Evaluated<string | undefined> {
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
  compiled: CompiledTiming,
  readyAt: Instant,
): Wait | undefined {
  const { run, decision } = runStep.edit;
  const queue = queueOf(runStep, compiled);
  if (!queue.ok) return void failStep(runStep, queue);
  const line = queue.value === undefined ? undefined : readLine(decision, queue.value);
  const context = timingContext(runStep, compiled.from === 'run' ? run.startedAt : readyAt);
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

/** Starts a step's `delay` or `later`. True when the step may go on at once. */
export function startDelay(runStep: RunStep, compiled: CompiledTiming, readyAt: Instant): boolean {
  const { run, now } = runStep.edit;
  const wait = planWait(runStep, 'delay', compiled, readyAt);
  if (!wait) return false;
  if (run.test) {
    const message = `A test does not wait. A live run would wait until ${formatInstant(wait.dueAt)}.`;
    runStep.note({ code: 'test_skipped_wait', message });
  } else if (wait.dueAt > now || wait.queue || listens(runStep)) {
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

  const context = timingContext(runStep, wait.read.reference, now);
  const reading = read(runStep, compiled, context, wait.read.for);
  if (!reading.ok && occasion === 'follow' && reading.code !== 'already_passed') {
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
  const opening =
    wait.timing?.window && wait.kind !== 'waitFor' && nextOpening(wait.timing, timingContext(runStep, at, at));
  return opening && opening.ok && opening.at > at ? opening.at : undefined;
}
