import type { AttemptRecord, Outcome } from '@morrow/contracts';
import { outputOf } from '../run/actions/outcomes.js';
import { stillToSend } from '../run/actions/results.js';
import type { RunEdit, RunStep } from '../run/run-edit.js';
import { keepOutput } from '../run/scope.js';
import { listBeganAt, readinessOf } from '../run/steps/order.js';
import { recount } from './added-steps.js';

const FOR_A_FAILURE = new Set(['dependency_failed', 'dependency_unmet', 'not_run']);

/** What became of a failed action's latest replay. One that is `open` may yet be sent. */
export interface ReplayEnd {
  run: string;
  status: 'open' | 'failed' | 'skipped' | 'completed';
  outcome?: Outcome;
}

const isSkippedForFailure = ({ seen }: RunStep): boolean =>
  seen?.status === 'skipped' && FOR_A_FAILURE.has(seen.notes.at(-1)?.code ?? '');

/** One that was resumed before, and then skipped for another's failure, is still owed. */
const hasFailed = (runStep: RunStep): boolean =>
  runStep.status === 'failed' ||
  runStep.status === 'completed_with_errors' ||
  (runStep.seen?.resumedAfter !== undefined && isSkippedForFailure(runStep));

/** Makes pending again the failed steps of an ended run, the blocks around them, and what was skipped for them. */
export class Reopening {
  /** Those that failed themselves, and not for a step inside them. */
  readonly failed: RunStep[] = [];
  readonly replayed: RunStep[] = [];
  private readonly unskipped: { runStep: RunStep; list: readonly RunStep[] }[] = [];

  constructor(
    edit: RunEdit,
    /** By step key. A step with none is rendered anew. */
    private readonly attempts: ReadonlyMap<string, AttemptRecord>,
    private readonly replays: ReadonlyMap<string, ReplayEnd>,
  ) {
    this.list(edit.topLevel);
    recount(edit.topLevel);
  }

  /** Leaves no trace of the skipped steps that are not about to begin, so that a move treats them as still to come. */
  forgetStepsAhead(): void {
    for (const { runStep, list } of this.unskipped) {
      const { parent, frame, step } = runStep;
      const hasBegun = !parent || listBeganAt(parent) !== undefined;
      if (!hasBegun || !readinessOf(runStep, list[list.indexOf(runStep) - 1], list, 0))
        Reflect.deleteProperty(frame.steps, step.ordinal);
    }
  }

  private unskip(list: readonly RunStep[]): void {
    for (const runStep of list.filter(isSkippedForFailure)) {
      runStep.frame.steps[runStep.step.ordinal] = { status: 'pending', notes: [] };
      runStep.setStatus('pending');
      this.unskipped.push({ runStep, list });
      this.unskip(runStep.children);
    }
  }

  private list(list: readonly RunStep[]): boolean {
    const isReopened = list.filter((runStep) => this.step(runStep)).length > 0;
    if (isReopened) this.unskip(list);
    return isReopened;
  }

  private items(loop: RunStep): boolean {
    const items = loop.items.filter((item) => this.list(item));
    for (const item of items) {
      recount(item);
      if (item[0]) item[0].frame.through = undefined;
    }
    const progress = loop.seen?.loop;
    if (progress && (items.length > 0 || hasFailed(loop)))
      loop.state.loop = { ...progress, open: items.length, errors: undefined };
    return items.length > 0;
  }

  private step(runStep: RunStep): boolean {
    // A repeat goes back no further than its last round.
    const wentOn = runStep.step.kind === 'repeat' && runStep.status === 'completed_with_errors';
    const isAround = this.list(runStep.children) || this.items(runStep) || wentOn;
    if (!isAround && !hasFailed(runStep)) return false;
    const { state, key, edit } = runStep;
    state.halt = state.endedAt = state.passedAt = state.expiries = undefined;
    if (state.repeat) state.repeat.errors = undefined;
    const replay = this.replays.get(key);
    if (replay?.status === 'completed') {
      state.endedAt = edit.decision.nowAtMost;
      runStep.setStatus('completed');
      runStep.note({ code: 'replayed', message: `The replay ${replay.run} has sent it.` });
      keepOutput(runStep, () => replay.outcome && outputOf(replay.outcome));
      this.replayed.push(runStep);
      return true;
    }
    // An attempt from before the last resume may have a request that was since given up.
    const last = (state.attempts ?? 0) > (state.resumedAfter ?? 0) ? this.attempts.get(key) : undefined;
    state.action = last && stillToSend(last.action, last.outcome, 'replay');
    if (!last) state.was = undefined;
    state.resumedAfter = state.attempts ?? 0;
    runStep.setStatus('pending');
    if (isAround) return true;
    runStep.note({ code: 'resumed', message: 'The run was resumed at this step.' });
    this.unskip(runStep.children);
    this.failed.push(runStep);
    return true;
  }
}
