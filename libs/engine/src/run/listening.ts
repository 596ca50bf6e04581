import type { MorrowEvent } from '@morrow/contracts';
import { RawJson, stringifyJson } from '@morrow/json';
import { describeDuration, formatInstant, type Instant } from '@morrow/time';
import { type Body, type CompiledTiming, type Evaluated, type Listener, valueAt } from '@morrow/workflow';
import { digest, type Heard, sortable } from '../state/shelves.js';
import type { Place } from './place.js';
import { cancelRun } from './run-end.js';
import { eventValue, keepOutput, RunScope } from './scope.js';
import { endStep, failStep } from './step-end.js';
import type { Turn } from './turn.js';
import { park, planWait } from './waits.js';

const HEARD_PAGE = 100;

/** What an event must match, as one indexed name. */
export const topicOf = (workflow: string, type: string, path: string, value: string): string =>
  digest(workflow, type, path, value);

/** Sorts by acceptance, and is the same for one event under every topic. */
export const heardKey = ({ order, event }: Heard): string => `${order}/${digest(event.source, event.id)}`;

/** Nothing when there is no value to match. */
function topicFor(turn: Turn, place: Place | undefined, { event, path, equals }: Listener): string | undefined {
  const { run, origin } = turn;
  const given = equals?.evaluate(new RunScope(turn, place));
  // A forEach run's subject is not its event's.
  const own = path === 'subject' ? run.subject : undefined;
  const value = given ? (given.ok ? given.value : undefined) : (own ?? valueAt(eventValue(origin.event), path));
  return value ? topicOf(run.workflow, event, path, value) : undefined;
}

/** The events of a topic that were accepted after the run started, and applied before it listened. */
function heardSinceStart({ decision, run }: Turn, topic: string): Iterable<[string, Heard]> {
  decision.shelves.listeners(topic).hold();
  return decision.shelves.heard(topic).all(`${run.order}~`, HEARD_PAGE);
}

function matches(turn: Turn, place: Place | undefined, listener: Listener, event: MorrowEvent): Evaluated<boolean> {
  return listener.if?.evaluate(new RunScope(turn, place, turn.now, eventValue(event))) ?? { ok: true, value: true };
}

/** Cancels the run if the event meets one of its `cancelOn` entries. */
export function offerCancel(turn: Turn, topic: string, { event, order }: Heard): void {
  const { run, workflow } = turn;
  if (order <= run.order) return;
  for (const [index, listener] of workflow.cancelOn.entries()) {
    if (run.ended || run.cancelOn?.[index] !== topic) continue;
    const match = matches(turn, undefined, listener, event);
    if (match.ok && match.value) {
      cancelRun(turn, { code: 'cancelled_by_event', message: `Cancelled by the event ${event.type} (${event.id}).` });
    } else if (!match.ok && !run.notes.some(({ code }) => code === match.code)) {
      run.notes.push({ code: match.code, message: `The event ${event.id} did not cancel the run: ${match.message}` });
    }
  }
}

export function listenForCancels(turn: Turn): void {
  const { run, workflow, decision } = turn;
  if (workflow.cancelOn.length === 0) return;
  run.listens = true;
  run.cancelOn = workflow.cancelOn.map((listener) => topicFor(turn, undefined, listener) ?? null);
  const topics = new Set(run.cancelOn.filter((topic) => topic !== null));
  for (const topic of topics) decision.shelves.listeners(topic).put(run.id, { run: run.id });
  for (const topic of topics) {
    for (const [, heard] of heardSinceStart(turn, topic)) {
      offerCancel(turn, topic, heard);
      if (run.ended) return;
    }
  }
}

export function endWaitFor(place: Place, heard?: Heard): void {
  keepOutput(place, () => {
    const event = heard && { ...eventValue(heard.event), data: new RawJson(heard.event.data) };
    return stringifyJson({ event: event ?? null, timedOut: !heard });
  });
  const note = heard
    ? {
        code: 'event_arrived',
        message: `The event ${heard.event.id} was accepted at ${formatInstant(heard.acceptedAt)}.`,
      }
    : { code: 'timed_out', message: 'No matching event came in time.' };
  endStep(place, 'completed', note);
}

/** Offers an event to a `waitFor` step. True when the step has ended. */
export function offerEvent(place: Place, heard: Heard): boolean {
  const { turn, step, seen } = place;
  const { run, decision } = turn;
  if (step.body.kind !== 'waitFor' || !seen?.listener || !seen.wait) return false;
  if (heard.order <= run.order || heard.acceptedAt > seen.wait.dueAt) return false;
  const taken = decision.shelves.taken(run.id);
  if (taken.get(heardKey(heard))) return false;
  const match = matches(turn, place, step.body.listener, heard.event);
  if (!match.ok) failStep(place, match);
  else if (!match.value) return false;
  else {
    run.shelved = true;
    taken.put(heardKey(heard), true);
    endWaitFor(place, heard);
  }
  return true;
}

/** With no time-out, a `waitFor` ends with the longest delay, so that it is a wait like any other. */
function longestWait({ workflow: { limits } }: Turn): CompiledTiming {
  const value = { for: limits.delay ? describeDuration(limits.delay) : '10 years' };
  return { from: 'step', timing: { reads: new Set(), evaluate: () => ({ ok: true, value }) } };
}

export function startWaitFor(place: Place, body: Body & { kind: 'waitFor' }, readyAt: Instant): void {
  const { turn } = place;
  const { run, decision } = turn;
  if (!planWait(place, 'waitFor', body.timeout ?? longestWait(turn), readyAt)) return;
  park(place, 'wait');
  const topic = topicFor(turn, place, body.listener);
  if (topic === undefined) {
    return place.note({ code: 'nothing_to_match', message: 'The value to match is missing, so no event can match.' });
  }
  // Within a run, the step that has listened longest comes first.
  const key = `${run.id}.${sortable(run.generation, 10)}`;
  place.state.listener = { topic, key };
  decision.shelves.listeners(topic).put(key, { run: run.id, step: place.key });
  for (const [, heard] of heardSinceStart(turn, topic)) if (offerEvent(place, heard)) return;
}
