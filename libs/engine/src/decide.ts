import type { AttemptResult, Command, Note, Repaired, RunMove, RunResume, Timer, Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { sharingBudget } from '@morrow/workflow';
import { Decision, type Environment } from './decision.js';
import { countShare, hasHadShare } from './fair-share.js';
import { beginTelling, tellFollowers } from './reactions/followers.js';
import { tellListeners } from './reactions/listeners.js';
import { moveRun, type Told } from './repair/move.js';
import { startReplay } from './repair/replay.js';
import { resumeRun, type EndedRun } from './repair/resume.js';
import { applyResult, expectsResult } from './run/actions/results.js';
import { callNext, firstIn, isLock, resetQueue } from './run/lines/lines.js';
import { RELEASE_SLOT } from './run/pauses/holding.js';
import { releasePage, syncPause } from './run/pauses/release.js';
import { cancelRun, enforceLimits, withRun } from './run/run-end.js';
import { carryOn } from './run/steps/flow.js';
import { tryOperation } from './run/waits/dry-run.js';
import { operate, type Operated, type Operation } from './run/waits/operations.js';
import { fireTimer } from './run/waits/wake.js';
import { applyArrivals } from './start/arrivals.js';
import { cancelCall, putCall, readCall, type Call, type CallAnswer } from './start/calls.js';
import { noteClearing } from './start/clearings.js';
import { startForEach } from './start/for-each.js';
import { startTest } from './start/one-offs.js';
import { onTick, operateSchedule, syncSchedule } from './start/schedules.js';
import { applyTrigger, noteDuplicate, removeSubject } from './start/triggers.js';
import type { ChangeSet } from './state/change-set.js';
import type { Job } from './state/collections.js';
import { addressOf, BEFORE_ALL } from './state/timer.js';
import { changeSubject, type SubjectChange } from './subjects.js';
import type { Workspace } from './workspace.js';

/** Each kind of input, with what it carries and what it is answered. */
interface Inputs {
  /**
   * This and the next two start runs: the caller lets each through once, or says that it has. Every other may come again.
   * A repeat `isDuplicate` if its sender sent it again, and this is the first time that the resolver sees that.
   */
  trigger: [{ trigger: Trigger; isRepeat?: boolean; isDuplicate?: boolean }, void];
  test: [{ command: Command & { kind: 'test' } }, void];
  replay: [{ command: Command & { kind: 'replay' } }, Note | undefined];
  move: [{ run: string; how: RunMove; told?: Told }, Repaired];
  /** The caller keeps `ended` in the log until this is stored. `at` is when it was asked for. */
  resume: [{ run: string; ended?: EndedRun; how: RunResume & { at: Instant } }, Repaired];
  /** `caughtUpTo`: every event accepted before this instant has been applied. */
  due: [{ timer: Timer; caughtUpTo?: Instant }, void];
  /** Applies the present zone rules, as any other input for the run would have. */
  catchUp: [{ run: string }, void];
  result: [{ result: AttemptResult }, void];
  /** `isHeld`: the wait is that of an attempt which cannot begin before this decision is stored. */
  operate: [{ wait: string; operation: Operation; isHeld?: boolean; dryRun?: boolean }, Operated];
  resetQueue: [{ line: string }, number];
  /** With `close` its history ends here, and tells nothing of attempts that are still under way. */
  cancelRun: [{ run: string; reason: string; close?: true }, void];
  /** No run of the workflow that would have started by `through` starts any more. The caller cancels those that have. */
  clearWorkflow: [{ workflow: string; through: Instant }, void];
  changeSubject: [{ subject: string; change: SubjectChange }, { attributes?: string; refusal?: Note }];
  /** Answers whether it was stored. The caller cancels its runs. */
  removeSubject: [{ subject: string }, boolean];
  syncSchedule: [{ workflow: string }, void];
  operateSchedule: [{ workflow: string; verb: 'run-now' | 'cancel'; at?: Instant }, boolean];
  /** Answers whether the pause has ended and holds nothing, so that the caller may remove it. */
  syncPause: [{ pause: string }, boolean];
  putCall: [{ key: string; call: Call }, CallAnswer];
  readCall: [{ key: string }, CallAnswer];
  cancelCall: [{ key: string }, CallAnswer];
}

export type InputKind = keyof Inputs;
export type Input<K extends InputKind = InputKind> = { [P in K]: { kind: P; workspace: string } & Inputs[P][0] }[K];
export type Answer<K extends InputKind> = Inputs[K][1];

function nextPage(decision: Decision, job: Job): Job | undefined {
  if (job.kind === 'forEach') return startForEach(decision, job);
  if (job.kind === 'arrivals') return applyArrivals(decision, job);
  return job.kind === 'listeners' ? tellListeners(decision, job) : tellFollowers(decision, job);
}

function onJob(decision: Decision, id: string, timer: Timer): void {
  const jobs = decision.collections.jobs().hold(id);
  const job = jobs.get(id);
  if (!job) return;
  if (job.generation !== timer.generation) {
    decision.changeSet.behind.add(timer.workspace);
    return;
  }
  const rest = nextPage(decision, job);
  if (rest) decision.postpone(rest, id, rest.notBefore);
  else jobs.remove(id);
}

/** Whether a timer has to be left while an event has yet to reach some of its runs. */
export const mustHearAll = ({ timer, caughtUpTo }: Input<'due'>): boolean =>
  caughtUpTo !== undefined && timer.dueAt !== BEFORE_ALL;

function onDue(decision: Decision, input: Input<'due'>): void {
  const { timer, caughtUpTo } = input;
  const { changeSet } = decision;
  const address = addressOf(timer.id);
  // One that listens is found again by its row.
  const listens = caughtUpTo !== undefined;
  if (mustHearAll(input) && changeSet.behind.has(timer.workspace)) return;
  if (hasHadShare(decision, address)) {
    if (!listens) changeSet.putOff.push(timer);
    else if (address.slot === 'job') changeSet.behind.add(timer.workspace);
    return;
  }
  if (address.slot === RELEASE_SLOT) {
    // Its next timer has the same generation.
    changeSet.disarm(timer);
    return releasePage(decision, address.owner);
  }
  if (address.slot === 'job') onJob(decision, address.owner, timer);
  else {
    const fired =
      address.slot === 'tick'
        ? onTick(decision, address.owner, timer)
        : withRun(decision, address.owner, (edit) => fireTimer(edit, address, timer));
    if (fired === false) {
      changeSet.putOff.push({ ...timer, listens: true });
      return;
    }
  }
  countShare(decision, address);
  // Also when nothing wanted it, so that no timer can be found overdue for ever.
  changeSet.disarm(timer);
}

function onResult(decision: Decision, { result }: Input<'result'>): void {
  withRun(decision, result.run, (edit) => {
    const runStep = edit.runStep(result.step);
    if (!runStep || !expectsResult(runStep, result)) return;
    // An attempt that ended within the run's limit counts, however late its result comes.
    const inTime = result.outcome.kind !== 'withheld' && result.endedAt < (edit.run.deadline?.dueAt ?? Infinity);
    if (!inTime) enforceLimits(edit);
    applyResult(runStep, result);
    if (edit.run.openFrames > 0) enforceLimits(edit);
    carryOn(runStep);
  });
  // A lock that this has freed passes on here, which spares each of its holders a message and a transaction.
  for (const line of [...decision.shortenedLines].filter(isLock)) {
    decision.shortenedLines.delete(line);
    const [, next] = firstIn(decision, line) ?? [];
    if (!next) continue;
    const [address, timer] = [
      { owner: next.run, step: next.step, slot: 'turn' },
      { generation: 0, dueAt: decision.now },
    ];
    withRun(decision, next.run, (edit) => fireTimer(edit, address, timer));
  }
}

const HANDLERS: { [K in InputKind]: (decision: Decision, input: Input<K>) => Answer<K> } = {
  trigger: (decision, { trigger, isRepeat, isDuplicate }) =>
    isDuplicate ? noteDuplicate(decision, trigger) : applyTrigger(decision, trigger, isRepeat),
  test: (decision, { command }) => startTest(decision, command),
  replay: (decision, { command }) => startReplay(decision, command),
  move: (decision, { run, how, told }) => moveRun(decision, run, how, told),
  resume: (decision, { run, ended, how }) => resumeRun(decision, run, ended, how),
  due: onDue,
  catchUp: (decision, { run }) => withRun(decision, run, () => undefined),
  result: onResult,
  operate: (decision, { wait, operation, isHeld, dryRun }) =>
    (dryRun ? tryOperation : operate)(decision, wait, operation, isHeld),
  resetQueue: (decision, { line }) => resetQueue(decision, line),
  cancelRun: (decision, { run, reason, close }) =>
    withRun(decision, run, (edit) => {
      cancelRun(edit, { code: 'cancelled', message: reason });
      edit.closes = close === true;
    }),
  clearWorkflow: (decision, { workflow, through }) => noteClearing(decision, workflow, through),
  changeSubject: (decision, { subject, change }) => ({
    refusal: changeSubject(decision, subject, change),
    attributes: decision.collections.subjects().get(subject),
  }),
  removeSubject: (decision, { subject }) => removeSubject(decision, subject),
  syncSchedule: (decision, { workflow }) => void syncSchedule(decision, workflow),
  operateSchedule: (decision, { workflow, verb, at }) => operateSchedule(decision, workflow, verb, at),
  syncPause: (decision, { pause }) => syncPause(decision, pause),
  putCall: (decision, { key, call }) => putCall(decision, key, call),
  readCall: (decision, { key }) => readCall(decision, key),
  cancelCall: (decision, { key }) => cancelCall(decision, key),
};

/**
 * Every rule about runs, for the resolver and the simulator alike: applies one input to the change set at one instant.
 * It reads no clock and does no I/O, and the change set is all that it changes.
 */
export function decide<K extends InputKind>(
  changeSet: ChangeSet,
  workspace: Workspace,
  input: Input<K>,
  now: Instant,
  environment: Environment,
): Answer<K> {
  const decision = new Decision(changeSet, workspace, now, environment, (input as Partial<Input<'due'>>).caughtUpTo);
  return sharingBudget(() => {
    const answer = HANDLERS[input.kind](decision, input);
    for (const [subject, before] of decision.changedSubjects) {
      decision.changedSubjects.delete(subject);
      beginTelling(decision, subject, before);
    }
    for (const line of decision.shortenedLines) callNext(decision, line);
    return answer;
  });
}
