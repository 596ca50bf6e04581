import { LIMITS } from '@morrow/contracts';
import { parseJson, stringifyJson, type Json } from '@morrow/json';
import type { Instant } from '@morrow/time';
import type { Body } from '@morrow/workflow';
import type { Frame } from '../../state/run.js';
import { startAction } from '../actions/actions.js';
import { joinLine, lockLine, readLine } from '../lines/lines.js';
import { childrenOf, countInFrame, RunStep, type RunEdit } from '../run-edit.js';
import { stopRun } from '../run-end.js';
import { scopeOf } from '../scope.js';
import { arm } from '../timers.js';
import { startCollecting } from '../waits/collecting.js';
import { startWaitFor } from '../waits/wait-for.js';
import { park, startDelay } from '../waits/waits.js';
import { passesCap } from './caps.js';
import { passesGates } from './gates.js';
import { hasLetGo, outcomeOf, readinessOf } from './order.js';
import { endRound, startRepeat } from './rounds.js';
import { endStep, failFor, failStep, haltStep, haltWait } from './step-end.js';

/** Past either number of steps, no more loop items are started, and the rest are left to a later edit. */
const STEPS_PER = { edit: 500, changeSet: 2000 };

/** Begins every step of a list that is ready. True once the list has let go. */
function advance(edit: RunEdit, list: readonly RunStep[], since: Instant): boolean {
  for (let moved = true; moved && !edit.run.ended;) {
    moved = false;
    for (const [index, runStep] of list.entries()) {
      const readiness = runStep.status === 'pending' && readinessOf(runStep, list[index - 1], list, since);
      if (!readiness) continue;
      const isResumed = runStep.seen?.resumedAfter !== undefined;
      if (edit.effort.isSpent || (isResumed && edit.stepsBegun >= STEPS_PER.edit)) {
        // The timer lets this list go on in a later edit.
        arm(runStep, 'items', edit.now);
        return false;
      }
      moved = true;
      if ('readyAt' in readiness) begin(runStep, readiness.readyAt);
      else {
        if (!runStep.step.needs) runStep.state.halt = readiness.halt;
        haltWait(runStep, readiness.halt);
      }
    }
  }
  return !edit.run.ended && list.every(hasLetGo);
}

export function begin(runStep: RunStep, readyAt: Instant): void {
  const { state, step } = runStep;
  runStep.edit.stepsBegun += 1;
  runStep.setStatus('in_progress');
  // It is resumed, and is past its `if` and its wait.
  if (state.startedAt !== undefined) {
    if (passesGates(runStep)) takeLock(runStep, state.startedAt);
    return;
  }
  state.readyAt = readyAt;
  // A step that is turned away took no time, so a backlog does not move the waits after it.
  if (!passesGates(runStep)) state.passedAt = readyAt;
  else if (!step.wait) takeLock(runStep, readyAt);
  else if (startDelay(runStep, step.wait, readyAt)) takeLock(runStep, runStep.edit.now);
}

/** Goes on from the end of a step's wait, or from its start if it has none. */
export function takeLock(runStep: RunStep, at: Instant): void {
  const { decision, run } = runStep.edit;
  const key = runStep.step.lock?.evaluate(scopeOf(runStep));
  if (key && !key.ok) return failStep(runStep, key);
  if (!key || run.test) return startBody(runStep, at);
  const name = lockLine(key.value);
  const line = readLine(decision, name);
  runStep.state.lock = joinLine(runStep, name, line);
  if (line.depth === 0) return startBody(runStep, at);
  runStep.note({ code: 'lock_wait', message: `Waited for the lock "${key.value}", behind ${line.depth}.` });
  park(runStep, 'lock');
}

export function startBody(runStep: RunStep, at: Instant): void {
  const { body } = runStep.step;
  runStep.state.startedAt = at;
  if (body.kind !== 'action' && !passesCap(runStep, at)) return;
  switch (body.kind) {
    case 'action':
      return startAction(runStep, body, at);
    case 'block':
      return advanceBlock(runStep);
    case 'loop':
      return runStep.seen?.loop ? resumeLoop(runStep) : startLoop(runStep, body);
    case 'repeat':
      startRepeat(runStep, body, at);
      return advanceRepeat(runStep);
    case 'collect':
      return startCollecting(runStep, body);
    case 'waitFor':
      return startWaitFor(runStep, body, at);
    case 'stop':
      return stopRun(runStep);
    case 'none':
      return endStep(runStep, 'completed');
  }
}

function advanceBlock(block: RunStep): void {
  const { children, edit } = block;
  if (!advance(edit, children, block.seen?.startedAt ?? edit.now) || block.status !== 'in_progress') return;
  const { failed, errors, cancelled } = outcomeOf(children);
  if (failed) failFor(block, failed);
  else endStep(block, errors ? 'completed_with_errors' : cancelled ? 'cancelled' : 'completed');
}

/** Lets the round that is under way go on, if there is one. */
export function advanceRepeat(repeat: RunStep): void {
  const { seen, edit, step } = repeat;
  if (step.body.kind !== 'repeat' || !seen?.repeat?.begun || seen.status !== 'in_progress' || seen.parked) return;
  if (advance(edit, repeat.children, seen.repeat.at)) endRound(repeat, step.body, seen.repeat);
}

function startLoop(loop: RunStep, body: Body & { kind: 'loop' }): void {
  const { run, decision } = loop.edit;
  const items = body.items.evaluate(scopeOf(loop));
  if (!items.ok) return failStep(loop, items);
  const count = items.value.length;
  if ((run.items ?? 0) + count > LIMITS.runItems) {
    return failStep(loop, {
      code: 'too_many_items',
      message: `A run's loops may have ${LIMITS.runItems} items in all.`,
    });
  }
  run.items = (run.items ?? 0) + count;
  loop.state.loop = { count, started: 0, open: count };
  if (count === 0) return endStep(loop, 'completed');
  if (startItems(loop, items.value)) return;
  run.hasCollections = true;
  decision.collections.outputs(run.id).put(`${loop.key}~items`, stringifyJson(items.value));
}

function resumeLoop(loop: RunStep): void {
  if (!loop.seen?.loop?.open) return endStep(loop, 'completed');
  for (const list of loop.items) if (list[0] && !list[0].frame.through) advanceItem(loop, list[0].frame, list);
}

/** True when no item is left to start. */
function startItems(loop: RunStep, items: readonly Json[]): boolean {
  const { edit } = loop;
  const progress = loop.state.loop;
  while (progress && progress.started < items.length && !edit.run.ended) {
    const isFull = edit.stepsBegun >= STEPS_PER.edit || edit.decision.changeSet.stepsBegun >= STEPS_PER.changeSet;
    if (isFull || edit.effort.isSpent) {
      arm(loop, 'items', edit.now);
      return false;
    }
    const { frame, list } = openItem(loop, progress.started++, items);
    advanceItem(loop, frame, list);
  }
  // Only a stop ends the run here. The log shows the items that it kept from starting, up to an edit's worth.
  const note = edit.run.notes.at(-1);
  while (progress && note && progress.started < items.length && edit.stepsBegun < STEPS_PER.edit) {
    const { frame, list } = openItem(loop, progress.started++, items);
    edit.stepsBegun += frame.open;
    for (const runStep of list) haltStep(runStep, { status: 'skipped', note });
  }
  return true;
}

function openItem(loop: RunStep, index: number, items: readonly Json[]): { frame: Frame; list: RunStep[] } {
  const frame: Frame = { steps: {}, open: countInFrame(childrenOf(loop.step)), item: stringifyJson(items[index]) };
  loop.edit.addItem(loop, index, frame);
  const list = itemList(loop, frame, [...loop.indexes, index]);
  for (const runStep of list) runStep.report(true);
  return { frame, list };
}

export function startMoreItems(loop: RunStep): void {
  const { run, decision } = loop.edit;
  startItems(loop, parseJson(decision.collections.outputs(run.id).get(`${loop.key}~items`) ?? '[]') as Json[]);
}

const itemList = (loop: RunStep, frame: Frame, indexes: readonly number[]): RunStep[] =>
  childrenOf(loop.step).map((step) => new RunStep(loop.edit, step, frame, indexes, loop));

function advanceItem(loop: RunStep, frame: Frame, list: readonly RunStep[]): void {
  if (!advance(loop.edit, list, loop.seen?.startedAt ?? loop.edit.now) || frame.through) return;
  const progress = loop.state.loop;
  if (!progress) return;
  const { errors, cancelled } = outcomeOf(list);
  frame.through = true;
  if (errors) progress.errors = true;
  if (cancelled) progress.cancelled = true;
  if (--progress.open > 0) return;
  endStep(loop, progress.errors ? 'completed_with_errors' : progress.cancelled ? 'cancelled' : 'completed');
}

export function advanceRun(edit: RunEdit): void {
  const { topLevel } = edit;
  const [first] = topLevel;
  // It holds back every other step, whatever that needs, and their fate is its own unless it closes.
  if (first?.step.kind === 'collect') {
    if (!advance(edit, [first], edit.run.startedAt)) return;
    const halt = first.seen?.halt;
    if (halt) for (const runStep of topLevel) haltStep(runStep, halt);
  }
  advance(edit, topLevel, edit.stepsBeganAt);
}

/** Lets the lists around a step go on, innermost first, after something has happened to it. */
export function carryOn(runStep: RunStep): void {
  for (const { parent, frame, indexes } of runStep.lineage) {
    if (!parent) advanceRun(runStep.edit);
    else if (parent.step.kind === 'loop') advanceItem(parent, frame, itemList(parent, frame, indexes));
    else if (parent.step.kind === 'repeat') advanceRepeat(parent);
    else advanceBlock(parent);
  }
}
