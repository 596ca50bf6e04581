import { LIMITS } from '@morrow/contracts';
import { type Json, parseJson, stringifyJson } from '@morrow/json';
import type { Instant } from '@morrow/time';
import type { Body } from '@morrow/workflow';
import type { Frame } from '../state/run.js';
import { startAction } from './actions.js';
import { arm } from './alarms.js';
import { passesGates } from './gates.js';
import { joinLine, lockLine, readLine } from './lines.js';
import { startWaitFor } from './listening.js';
import { hasLetGo, outcomeOf, readinessOf } from './order.js';
import { childrenOf, countInFrame, Place } from './place.js';
import { stopRun } from './run-end.js';
import { scopeOf } from './scope.js';
import { endAsFailed, endStep, failStep, haltStep, haltWait } from './step-end.js';
import type { Turn } from './turn.js';
import { park, startDelay } from './waits.js';

/** Past either number of steps, no more loop items are started, and the rest are left to a later turn. */
const STEPS_PER = { turn: 500, draft: 2000 };

/** Begins every step of a list that is ready. True once the list has let go. */
function advance(turn: Turn, list: readonly Place[], since: Instant): boolean {
  for (let moved = true; moved && !turn.run.ended;) {
    moved = false;
    for (const [index, place] of list.entries()) {
      const readiness = place.status === 'pending' && readinessOf(place, list[index - 1], list, since);
      if (!readiness) continue;
      if (turn.effort.isSpent) {
        // The alarm lets this list go on in a later turn.
        arm(place, 'items', turn.now);
        return false;
      }
      moved = true;
      if ('readyAt' in readiness) begin(place, readiness.readyAt);
      else {
        if (!place.step.needs) place.state.halt = readiness.halt;
        haltWait(place, readiness.halt);
      }
    }
  }
  return !turn.run.ended && list.every(hasLetGo);
}

function begin(place: Place, readyAt: Instant): void {
  const { state, step } = place;
  place.turn.stepsBegun += 1;
  state.readyAt = readyAt;
  place.setStatus('in_progress');
  // A step that is turned away took no time, so a backlog does not move the waits after it.
  if (!passesGates(place)) state.passedAt = readyAt;
  else if (!step.wait) takeLock(place, readyAt);
  else if (startDelay(place, step.wait, readyAt)) takeLock(place, place.turn.now);
}

/** Goes on from the end of a step's wait, or from its start if it has none. */
export function takeLock(place: Place, at: Instant): void {
  const { decision, run } = place.turn;
  const key = place.step.lock?.evaluate(scopeOf(place));
  if (key && !key.ok) return failStep(place, key);
  if (!key || run.test) return startBody(place, at);
  const name = lockLine(key.value);
  const line = readLine(decision, name);
  place.state.lock = joinLine(place, name, line);
  if (line.depth === 0) return startBody(place, at);
  place.note({ code: 'lock_wait', message: `Waited for the lock "${key.value}", behind ${line.depth}.` });
  park(place, 'lock');
}

export function startBody(place: Place, at: Instant): void {
  const { body } = place.step;
  place.state.startedAt = at;
  switch (body.kind) {
    case 'action':
      return startAction(place, body);
    case 'block':
      return advanceBlock(place);
    case 'loop':
      return startLoop(place, body);
    case 'waitFor':
      return startWaitFor(place, body, at);
    case 'stop':
      return stopRun(place);
    case 'none':
      return endStep(place, 'completed');
  }
}

function advanceBlock(block: Place): void {
  const { children, turn } = block;
  if (!advance(turn, children, block.seen?.startedAt ?? turn.now) || block.status !== 'in_progress') return;
  const { failed, errors, cancelled } = outcomeOf(children);
  const code = failed?.seen?.notes.at(-1)?.code ?? 'failed';
  if (failed) endAsFailed(block, { code, message: `Step ${failed.step.id} failed.` });
  else endStep(block, errors ? 'completed_with_errors' : cancelled ? 'cancelled' : 'completed');
}

function startLoop(loop: Place, body: Body & { kind: 'loop' }): void {
  const { run, decision } = loop.turn;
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
  run.shelved = true;
  decision.shelves.outputs(run.id).put(`${loop.key}~items`, stringifyJson(items.value));
}

/** True when no item is left to start. */
function startItems(loop: Place, items: readonly Json[]): boolean {
  const { turn } = loop;
  const progress = loop.state.loop;
  while (progress && progress.started < items.length && !turn.run.ended) {
    const isFull = turn.stepsBegun >= STEPS_PER.turn || turn.decision.draft.stepsBegun >= STEPS_PER.draft;
    if (isFull || turn.effort.isSpent) {
      arm(loop, 'items', turn.now);
      return false;
    }
    const { frame, list } = openItem(loop, progress.started++, items);
    advanceItem(loop, frame, list);
  }
  // Only a stop ends the run here. The log shows the items that it kept from starting, up to a turn's worth.
  const note = turn.run.notes.at(-1);
  while (progress && note && progress.started < items.length && turn.stepsBegun < STEPS_PER.turn) {
    const { frame, list } = openItem(loop, progress.started++, items);
    turn.stepsBegun += frame.open;
    for (const place of list) haltStep(place, { status: 'skipped', note });
  }
  return true;
}

function openItem(loop: Place, index: number, items: readonly Json[]): { frame: Frame; list: Place[] } {
  const frame: Frame = { steps: {}, open: countInFrame(childrenOf(loop.step)), item: stringifyJson(items[index]) };
  loop.turn.addItem(loop, index, frame);
  const list = itemList(loop, frame, [...loop.indexes, index]);
  for (const place of list) place.report(true);
  return { frame, list };
}

export function startMoreItems(loop: Place): void {
  const { run, decision } = loop.turn;
  startItems(loop, parseJson(decision.shelves.outputs(run.id).get(`${loop.key}~items`) ?? '[]') as Json[]);
}

const itemList = (loop: Place, frame: Frame, indexes: readonly number[]): Place[] =>
  childrenOf(loop.step).map((step) => new Place(loop.turn, step, frame, indexes, loop));

function advanceItem(loop: Place, frame: Frame, list: readonly Place[]): void {
  if (!advance(loop.turn, list, loop.seen?.startedAt ?? loop.turn.now) || frame.through) return;
  const progress = loop.state.loop;
  if (!progress) return;
  const { errors, cancelled } = outcomeOf(list);
  frame.through = true;
  if (errors) progress.errors = true;
  if (cancelled) progress.cancelled = true;
  if (--progress.open > 0) return;
  endStep(loop, progress.errors ? 'completed_with_errors' : progress.cancelled ? 'cancelled' : 'completed');
}

export function advanceRun(turn: Turn): void {
  advance(turn, turn.topLevel, turn.run.startedAt);
}

/** Lets the lists around a step go on, innermost first, after something has happened to it. */
export function carryOn(place: Place): void {
  for (const { parent, frame, indexes } of place.lineage) {
    if (!parent) advanceRun(place.turn);
    else if (parent.step.kind === 'loop') advanceItem(parent, frame, itemList(parent, frame, indexes));
    else advanceBlock(parent);
  }
}
