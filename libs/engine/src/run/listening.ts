import type { KeptEvent, Note } from '@morrow/contracts';
import { describeDuration, formatInstant, type Instant } from '@morrow/time';
import { type Body, type CompiledTiming, type Evaluated, type Listener, type Match, valueAt } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { digest, sortable, type Heard, type Listening } from '../state/shelves.js';
import { arm, disarm } from './alarms.js';
import type { Place } from './place.js';
import { cancelRun } from './run-end.js';
import { wholeEvent } from '../shared-events.js';
import { pathOf } from '../workspace.js';
import { eventOutput, eventValue, FiringScope, keepOutput, RunScope } from './scope.js';
import { endStep, failStep } from './step-end.js';
import type { Turn } from './turn.js';
import { park, planWait } from './waits.js';

const HEARD_PAGE = 100;

/** What an event must match, as one indexed name. */
export const topicOf = (workflow: string, type: string, path: string, values: readonly string[]): string =>
  digest(workflow, type, path, ...values);

/** Sorts by acceptance, and is the same for one event under every topic. */
export const heardKey = ({ order, event }: Heard): string => `${order}/${digest(event.source, event.id)}`;

/** An event ends a `waitFor` once intake has passed this instant. It goes ahead of a time-out at its own. */
export const turnOf = ({ acceptedAt }: Heard, now: Instant): Instant => Math.min(acceptedAt - 1, now);

/** The value that an event must have, or why there is none. */
function valueFor(turn: Turn, place: Place | undefined, { path, equals }: Match): string | { cause: string } {
  const { run, origin, decision } = turn;
  const given = equals?.evaluate(new RunScope(turn, place));
  if (given) return given.ok ? given.value || { cause: '"equals" is empty.' } : { cause: given.message };
  // A forEach run's subject is not its event's.
  const own = path === 'subject' ? run.subject : undefined;
  return (
    own ??
    valueAt(eventValue(wholeEvent(decision, origin.event)), path) ?? { cause: `The starting event has no ${path}.` }
  );
}

/** The topic, or a note that says why there is no value to match. */
function topicFor(turn: Turn, place: Place | undefined, listener: Listener): string | Note {
  const values: string[] = [];
  for (const match of listener.match) {
    const value = valueFor(turn, place, match);
    if (typeof value !== 'string') {
      const message = `No event ${listener.event} can ${place ? 'match' : 'cancel this run'}. ${value.cause}`;
      return { code: 'nothing_to_match', message };
    }
    values.push(value);
  }
  return topicOf(turn.run.workflow, listener.event, pathOf(listener), values);
}

/** The events of a topic that were accepted after the run started, and applied before it listened. */
function heardSinceStart({ decision, run }: Turn, topic: string): Iterable<[string, Heard]> {
  decision.shelves.listeners(topic).hold();
  return decision.shelves.heard(topic).all(`${run.order}~`, HEARD_PAGE);
}

function matches(turn: Turn, place: Place | undefined, listener: Listener, event: KeptEvent): Evaluated<boolean> {
  return (
    listener.if?.evaluate(new RunScope(turn, place, turn.now, eventValue(wholeEvent(turn.decision, event)))) ?? {
      ok: true,
      value: true,
    }
  );
}

const KNOWN_WITHOUT_RUN: ReadonlySet<string> = new Set(['event', 'incoming', 'vars', 'now']);

/** False when the two events alone show that no `cancelOn` is met, which spares locking and reading the run. */
export function mayCancel(decision: Decision, { run, of }: Listening, { event }: Heard): boolean {
  const { draft, workspace, now } = decision;
  const workflow = of && draft.source.version(workspace.name, ...of);
  if (!workflow) return true;
  const conditions = workflow.cancelOn
    .filter((listener) => listener.event === event.type)
    .map((listener) => listener.if);
  if (!conditions.every((each) => each && [...each.reads].every((name) => KNOWN_WITHOUT_RUN.has(name)))) return true;
  const origin = draft.origin(workspace.name, run);
  if (!origin) return false;
  const scope = new FiringScope(decision, workflow, origin.event, undefined, now);
  scope.incoming = eventValue(wholeEvent(decision, event));
  return conditions.map((condition) => condition?.evaluate(scope)).some((verdict) => !verdict?.ok || verdict.value);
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
  run.cancelOn = workflow.cancelOn.map((listener) => {
    const topic = topicFor(turn, undefined, listener);
    if (typeof topic === 'string') return topic;
    run.notes.push(topic);
    return null;
  });
  const topics = new Set(run.cancelOn.filter((topic) => topic !== null));
  const isConditional = run.version > 0 && workflow.cancelOn.some((listener) => listener.if);
  const listening: Listening = { run: run.id, of: isConditional ? [run.workflow, run.version] : undefined };
  for (const topic of topics) decision.shelves.listeners(topic).put(run.id, listening);
  for (const topic of topics) {
    for (const [, heard] of heardSinceStart(turn, topic)) {
      offerCancel(turn, topic, heard);
      if (run.ended) return;
    }
  }
}

export function endWaitFor(place: Place, heard?: Heard): void {
  keepOutput(place, () => eventOutput(heard?.event));
  const note = heard
    ? {
        code: 'event_arrived',
        message: `The event ${heard.event.id} was accepted at ${formatInstant(heard.acceptedAt)}.`,
      }
    : { code: 'timed_out', message: 'No matching event came in time.' };
  endStep(place, 'completed', note);
}

/** Undefined unless the event would end the `waitFor`: by matching, or by a fault in its condition. */
function verdictOn(place: Place, heard: Heard): Evaluated<boolean> | undefined {
  const { turn, step, seen } = place;
  const { run, decision } = turn;
  if (step.body.kind !== 'waitFor' || !seen?.parked || !seen.wait) return undefined;
  const endsAt = Math.min(seen.wait.dueAt, seen.alarms?.intake?.dueAt ?? Infinity);
  if (heard.order <= run.order || heard.acceptedAt > endsAt) return undefined;
  if (decision.shelves.taken(run.id).get(heardKey(heard))) return undefined;
  const match = matches(turn, place, step.body.listener, heard.event);
  return match.ok && !match.value ? undefined : match;
}

function endBy(place: Place, heard: Heard, verdict: Evaluated<boolean>): void {
  if (!verdict.ok) return failStep(place, verdict);
  const { run, decision } = place.turn;
  run.shelved = true;
  decision.shelves.taken(run.id).put(heardKey(heard), true);
  endWaitFor(place, heard);
}

/** Offers a `waitFor` an event, all those before which have been applied. True when the step has ended. */
export function offerEvent(place: Place, heard: Heard): boolean {
  const verdict = place.seen?.listener && verdictOn(place, heard);
  if (verdict) endBy(place, heard, verdict);
  return Boolean(verdict);
}

/** With no time-out, a `waitFor` ends with the longest delay, so that it is a wait like any other. */
function longestWait({ workflow: { limits } }: Turn): CompiledTiming {
  const value = { for: limits.delay ? describeDuration(limits.delay) : '10 years' };
  return { from: 'step', timing: { reads: new Set(), evaluate: () => ({ ok: true, value }) } };
}

export function startWaitFor(place: Place, body: Body & { kind: 'waitFor' }, readyAt: Instant): void {
  if (!planWait(place, 'waitFor', body.timeout ?? longestWait(place.turn), readyAt)) return;
  park(place, 'wait');
  listen(place);
}

/** Ends a `waitFor` by the first event that has come already, or else puts it among the listeners. */
export function listen(place: Place): void {
  const { turn, step } = place;
  const { run, decision } = turn;
  disarm(place, 'heard');
  if (step.body.kind !== 'waitFor') return;
  const topic = topicFor(turn, place, step.body.listener);
  if (typeof topic !== 'string') return place.note(topic);
  for (const [, heard] of heardSinceStart(turn, topic)) {
    const verdict = verdictOn(place, heard);
    if (!verdict) continue;
    const dueAt = turnOf(heard, turn.now);
    return dueAt <= decision.caughtUpTo ? endBy(place, heard, verdict) : arm(place, 'heard', dueAt);
  }
  // Within a run, the step that has listened longest comes first.
  const key = `${run.id}.${sortable(run.generation, 10)}`;
  place.state.listener = { topic, key };
  decision.shelves.listeners(topic).put(key, { run: run.id, step: place.key });
}
