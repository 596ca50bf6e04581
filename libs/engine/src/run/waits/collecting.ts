// The step at which a run waits while events join it.
import { LIMITS, type MorrowEvent } from '@morrow/contracts';
import { addDuration, type Instant } from '@morrow/time';
import type { Body } from '@morrow/workflow';
import type { Arrival } from '../../state/collections.js';
import type { Collected } from '../../state/run.js';
import { wholeEvent } from '../../state/shared-events.js';
import type { RunStep } from '../run-edit.js';
import { endStep } from '../steps/step-end.js';
import { closingEarly, whyEarly } from './early-close.js';
import { endOfWait, longestWait, noteTestWait, park, planWait } from './waits.js';

type Collect = Body & { kind: 'collect' };

/** As JSON. */
export const bytesOf = ({ data, ...head }: MorrowEvent): number =>
  Buffer.byteLength(data) + Buffer.byteLength(JSON.stringify(head)) + ',"data":,'.length;

function count(runStep: RunStep, { quiet, max }: Collect, collected: Collected, bytes: number, at: Instant): void {
  collected.count += 1;
  collected.bytes += bytes;
  if (collected.count >= max) collected.early = { at, by: 'max' };
  else if (quiet) collected.early = { at: addDuration(at, quiet, runStep.edit.settings), by: 'quiet' };
}

export function startCollecting(runStep: RunStep, body: Collect): void {
  const { state, edit } = runStep;
  const { run, runStart, decision } = edit;
  // It has them already if its timing failed, and it was resumed.
  if (!state.collect) {
    state.collect = { count: 0, bytes: 0 };
    count(runStep, body, state.collect, bytesOf(wholeEvent(decision, runStart.event)), run.startedAt);
  }
  const wait = planWait(runStep, 'collect', body.timing ?? longestWait(edit), run.startedAt);
  if (!wait) return;
  if (!run.test) return park(runStep, 'wait');
  noteTestWait(runStep, closingEarly(runStep) ?? wait);
  endStep(runStep, 'completed');
}

/** Adds as many of the events as belong to the collection, and gives the others. They are in the order of acceptance. */
export function join(runStep: RunStep, arrivals: readonly [string, Arrival][]): readonly [string, Arrival][] {
  const { state, edit, step } = runStep;
  const { run, decision } = edit;
  const { collect } = state;
  if (step.body.kind !== 'collect' || !collect || !state.parked) return arrivals;
  const { early } = collect;
  let joined = 0;
  for (const [key, { event, startedAt: at, bytes }] of arrivals) {
    const isFull = collect.early !== undefined && collect.early.by !== 'quiet';
    if (isFull || at >= endOfWait(runStep)) break;
    if (collect.bytes + bytes > LIMITS.collectedBytes) collect.early = { at, by: 'size' };
    else {
      decision.collections.joined(run.id).put(key, wholeEvent(decision, event));
      count(runStep, step.body, collect, bytes, at);
      joined += 1;
    }
    if (collect.early !== early) state.wait = closingEarly(runStep);
  }
  if (collect.early !== early && state.parked === 'wait') park(runStep, 'wait');
  return arrivals.slice(joined);
}

export function closeCollection(runStep: RunStep): void {
  const { state, edit } = runStep;
  const { count = 1, early } = state.collect ?? {};
  const at = Math.min(endOfWait(runStep), edit.now);
  state.passedAt = Math.max(at, edit.run.startedAt);
  const why = early?.at === at ? ` It closes when ${whyEarly(runStep, early)}.` : '';
  endStep(runStep, 'completed', {
    code: 'collected',
    message: `Collected ${count} event${count === 1 ? '' : 's'}.${why}`,
  });
}
