import { formatInstant, type Instant } from '@morrow/time';
import type { Body, Evaluated, Listener } from '@morrow/workflow';
import { PAGE } from '../../decision.js';
import { noteEffect, unmet } from '../../effects.js';
import { sortable, type Heard } from '../../state/collections.js';
import type { RunStep } from '../run-edit.js';
import { eventOutput, keepOutput, visibleStep } from '../scope.js';
import { endStep, failStep } from '../steps/step-end.js';
import { arm, disarm } from '../timers.js';
import { heardAfter, heardKey, matches, matchKeyFor, sinceStart, turnOf } from './listening.js';
import { endOfWait, longestWait, park, planWait } from './waits.js';

type WaitFor = Body & { kind: 'waitFor' };

const NONE_YET = '~';

/** The key after which the events lie that were accepted at an instant or later. */
const keyAt = (at: Instant): string => sortable(at, 15);

/** A step that was turned away counts as begun when that happened. */
function sinceStep(runStep: RunStep, id: string | undefined): string {
  const step = id === undefined ? undefined : runStep.edit.workflow.stepsById.get(id);
  if (!step) return '';
  const { startedAt, passedAt, endedAt } = visibleStep(runStep.edit, runStep, step)?.seen ?? {};
  const at = startedAt ?? passedAt ?? endedAt;
  return at === undefined ? NONE_YET : keyAt(at);
}

type MatchKeys = readonly (string | null)[];

/** The key after which events count. In a repeat it goes on from where it stopped, and so never looks at one twice. */
function countsAfter(runStep: RunStep, { since }: WaitFor, matchKeys: MatchKeys): string {
  const [before, stopped = ''] = runStep.repeatAround?.seen?.repeat?.heard?.[runStep.step.id] ?? [];
  const keys = [sinceStep(runStep, since), before === matchKeys.join() ? stopped : ''];
  return keys.reduce((a, b) => (a > b ? a : b), sinceStart(runStep.edit));
}

export function endWaitFor(runStep: RunStep, heard?: Heard, matchKeys = runStep.seen?.listener?.matchKeys): void {
  const rounds = runStep.repeatAround?.state.repeat;
  const stopped = heard ? heardKey(heard) : keyAt(Math.min(endOfWait(runStep), runStep.edit.now));
  if (rounds && matchKeys) rounds.heard = { ...rounds.heard, [runStep.step.id]: [matchKeys.join(), stopped] };
  keepOutput(runStep, () => eventOutput(heard?.event));
  const note = heard
    ? {
        code: 'event_arrived',
        message: `The event ${heard.event.id} was accepted at ${formatInstant(heard.acceptedAt)}.`,
      }
    : { code: 'timed_out', message: 'No matching event came in time.' };
  endStep(runStep, 'completed', note);
}

/** Undefined unless the event would end the `waitFor`: by matching, or by a fault in a condition. */
function verdictOn(runStep: RunStep, listeners: readonly Listener[], heard: Heard): Evaluated<boolean> | undefined {
  const { edit, seen } = runStep;
  const { run, decision } = edit;
  if (!seen?.parked || heard.acceptedAt > endOfWait(runStep)) return undefined;
  const verdicts = listeners.map((listener) => matches(edit, runStep, listener, heard.event));
  const verdict = verdicts.find((each) => each.ok && each.value) ?? verdicts.find((each) => !each.ok);
  const conditions = listeners.map((listener) => listener.if);
  if (!verdict) noteEffect(decision, heard, unmet(run.workflow, conditions, run.id));
  return verdict;
}

/** Whether anything but the step's own later rounds, which know where it stopped, could take the event again. */
function isWantedElsewhere({ edit, step, repeatAround }: RunStep, type: string): boolean {
  if (!repeatAround || repeatAround.indexes.length > 0) return true;
  // One that listens for something else in the next round forgets where it stopped.
  const mayChange = ({ match }: Listener): boolean =>
    match.some(({ equals }) => [...(equals?.reads ?? [])].some((name) => name !== 'event'));
  return edit.workflow.allSteps.some(
    ({ id, body }) =>
      body.kind === 'waitFor' &&
      body.listeners.some((each) => (id === step.id ? mayChange(each) : each.event === type)),
  );
}

function endBy(runStep: RunStep, heard: Heard, verdict: Evaluated<boolean>, matchKeys: (string | null)[]): void {
  const { run, decision } = runStep.edit;
  const detail = `Step ${runStep.key}${verdict.ok ? '.' : `: ${verdict.message}`}`;
  noteEffect(decision, heard, { code: verdict.ok ? 'woke' : 'failed', workflow: run.workflow, run: run.id, detail });
  if (!verdict.ok) return failStep(runStep, verdict);
  if (isWantedElsewhere(runStep, heard.event.type)) {
    run.hasCollections = true;
    decision.collections.taken(run.id).put(heardKey(heard), true);
  }
  endWaitFor(runStep, heard, matchKeys);
}

const listenersOf = ({ listeners }: WaitFor, matchKeys: MatchKeys, matchKey: string): Listener[] =>
  listeners.filter((_, index) => matchKeys[index] === matchKey);

/** Offers a `waitFor` an event, all those before which have been applied. True when the step has ended. */
export function offerEvent(runStep: RunStep, matchKey: string, heard: Heard): boolean {
  const { body } = runStep.step;
  const matchKeys = runStep.seen?.listener?.matchKeys;
  if (body.kind !== 'waitFor' || !matchKeys || heardKey(heard) <= countsAfter(runStep, body, matchKeys)) return false;
  if (runStep.edit.decision.collections.taken(runStep.edit.run.id).get(heardKey(heard))) return false;
  const verdict = verdictOn(runStep, listenersOf(body, matchKeys, matchKey), heard);
  if (verdict) endBy(runStep, heard, verdict, matchKeys);
  return Boolean(verdict);
}

export function startWaitFor(runStep: RunStep, body: WaitFor, readyAt: Instant): void {
  if (!planWait(runStep, 'waitFor', body.timeout ?? longestWait(runStep.edit), readyAt)) return;
  park(runStep, 'wait');
  listen(runStep);
}

/** Ends a `waitFor` by the first event that has come already, or else puts it among the listeners. */
export function listen(runStep: RunStep): void {
  const { edit, step } = runStep;
  const { run, decision } = edit;
  const { body } = step;
  disarm(runStep, 'heard');
  if (body.kind !== 'waitFor') return;
  const matchKeys = body.listeners.map((listener) => {
    const matchKey = matchKeyFor(edit, runStep, listener);
    if (typeof matchKey === 'string') return matchKey;
    if (!runStep.seen?.notes.some(({ message }) => message === matchKey.message)) runStep.note(matchKey);
    return null;
  });
  const distinct = new Set(matchKeys.filter((matchKey) => matchKey !== null));
  const after = countsAfter(runStep, body, matchKeys);
  let taken: Set<string> | undefined;
  let first: { key: string; heard: Heard; verdict: Evaluated<boolean> } | undefined;
  for (const matchKey of distinct) {
    for (const [key, heard] of heardAfter(edit, matchKey, after)) {
      if (first && key >= first.key) break;
      // Asked for one by one, each would cost the resolver a pass.
      taken ??= new Set(Array.from(decision.collections.taken(run.id).all(after, PAGE), ([each]) => each));
      if (taken.has(key)) continue;
      const verdict = verdictOn(runStep, listenersOf(body, matchKeys, matchKey), heard);
      if (verdict) first = { key, heard, verdict };
    }
  }
  if (first) {
    const dueAt = turnOf(first.heard, edit.now);
    return dueAt <= decision.caughtUpTo
      ? endBy(runStep, first.heard, first.verdict, matchKeys)
      : arm(runStep, 'heard', dueAt);
  }
  // Within a run, the step that has listened longest comes first.
  const key = `${run.id}.${sortable(run.generation, 10)}`;
  runStep.state.listener = { matchKeys, key };
  for (const matchKey of distinct)
    decision.collections.listeners(matchKey).put(key, { run: run.id, step: runStep.key });
}
