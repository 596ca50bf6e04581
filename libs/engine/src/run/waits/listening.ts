import type { KeptEvent, Note } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { valueAt, type Evaluated, type Listener, type Match } from '@morrow/workflow';
import type { Decision } from '../../decision.js';
import { noteEffect, unmet } from '../../effects.js';
import { digest, type Heard, type Listening } from '../../state/collections.js';
import { wholeEvent } from '../../state/shared-events.js';
import { pathOf } from '../../workspace.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { cancelRun } from '../run-end.js';
import { eventValue, FiringScope, RunScope } from '../scope.js';

const HEARD_PAGE = 100;

/** What an event must match, as one indexed name. */
export const matchKeyOf = (workflow: string, type: string, path: string, values: readonly string[]): string =>
  digest(workflow, type, path, ...values);

/** Sorts by acceptance, and is the same for one event under every match key. */
export const heardKey = ({ order, event }: Heard): string => `${order}/${digest(event.source, event.id)}`;

/** An event ends a `waitFor` once intake has passed this instant. It goes ahead of a time-out at its own. */
export const turnOf = ({ acceptedAt }: Heard, now: Instant): Instant => Math.min(acceptedAt - 1, now);

/** The value that an event must have, or why there is none. */
function valueFor(edit: RunEdit, runStep: RunStep | undefined, { path, equals }: Match): string | { cause: string } {
  const { run, runStart, decision } = edit;
  const given = equals?.evaluate(new RunScope(edit, runStep));
  if (given) return given.ok ? given.value || { cause: '"equals" is empty.' } : { cause: given.message };
  // A forEach run's subject is not its event's.
  const own = path === 'subject' ? run.subject : undefined;
  return (
    own ??
    valueAt(eventValue(wholeEvent(decision, runStart.event)), path) ?? { cause: `The starting event has no ${path}.` }
  );
}

/** The match key, or a note that says why there is no value to match. */
export function matchKeyFor(edit: RunEdit, runStep: RunStep | undefined, listener: Listener): string | Note {
  const values: string[] = [];
  for (const match of listener.match) {
    const value = valueFor(edit, runStep, match);
    if (typeof value !== 'string') {
      const message = `No event ${listener.event} can ${runStep ? 'match' : 'cancel this run'}. ${value.cause}`;
      return { code: 'nothing_to_match', message };
    }
    values.push(value);
  }
  return matchKeyOf(edit.run.workflow, listener.event, pathOf(listener), values);
}

/** The key after which the events lie that were accepted since the run started. */
export const sinceStart = ({ run }: RunEdit): string => `${run.order}~`;

/** The events of a match key that come after a key, and were applied before the run listened. */
export function heardAfter({ decision }: RunEdit, matchKey: string, after: string): Iterable<[string, Heard]> {
  decision.collections.listeners(matchKey).hold();
  return decision.collections.heard(matchKey).all(after, HEARD_PAGE);
}

export function matches(
  edit: RunEdit,
  runStep: RunStep | undefined,
  listener: Listener,
  event: KeptEvent,
): Evaluated<boolean> {
  return (
    listener.if?.evaluate(new RunScope(edit, runStep, edit.now, eventValue(wholeEvent(edit.decision, event)))) ?? {
      ok: true,
      value: true,
    }
  );
}

/** What an event counts for until it is fetched, so that one decision asks for no more than a page of them at once. */
const UNREAD_EVENT_BYTES = 10_000;
const KNOWN_WITHOUT_RUN: ReadonlySet<string> = new Set(['event', 'incoming', 'vars', 'now']);

/** False when the two events alone show that no `cancelOn` is met, which spares locking and reading the run. */
export function mayCancel(decision: Decision, { run, of }: Listening, heard: Heard): boolean {
  const { event } = heard;
  const { changeSet, workspace, now } = decision;
  const workflow = of && changeSet.source.version(workspace.name, ...of);
  if (!workflow) return true;
  const conditions = workflow.cancelOn
    .filter((listener) => listener.event === event.type)
    .map((listener) => listener.if);
  if (!conditions.every((each) => each && [...each.reads].every((name) => KNOWN_WITHOUT_RUN.has(name)))) return true;
  const runStart = changeSet.runStart(workspace.name, run);
  changeSet.size += runStart?.event.data.length ?? UNREAD_EVENT_BYTES;
  if (!runStart) return false;
  const scope = new FiringScope(decision, workflow, runStart.event, undefined, now);
  scope.incoming = eventValue(wholeEvent(decision, event));
  const may = conditions
    .map((condition) => condition?.evaluate(scope))
    .some((verdict) => !verdict?.ok || verdict.value);
  if (!may) noteEffect(decision, heard, unmet(workflow.name, conditions, run));
  return may;
}

/** Cancels the run if the event meets one of its `cancelOn` entries. */
export function offerCancel(edit: RunEdit, matchKey: string, heard: Heard): void {
  const { run, workflow, decision } = edit;
  const { event, order } = heard;
  if (order <= run.order || run.ended) return;
  const about = { workflow: run.workflow, run: run.id };
  const conditions: Listener['if'][] = [];
  for (const [index, listener] of workflow.cancelOn.entries()) {
    if (run.cancelOn?.[index] !== matchKey) continue;
    const match = matches(edit, undefined, listener, event);
    if (!match.ok) {
      noteEffect(decision, heard, { code: 'failed', ...about, detail: `cancelOn: ${match.message}` });
      if (!run.notes.some(({ code }) => code === match.code))
        run.notes.push({ code: match.code, message: `The event ${event.id} did not cancel the run: ${match.message}` });
    } else if (match.value) {
      noteEffect(decision, heard, { code: 'cancelled', ...about });
      return cancelRun(edit, {
        code: 'cancelled_by_event',
        message: `Cancelled by the event ${event.type} (${event.id}).`,
      });
    } else conditions.push(listener.if);
  }
  if (conditions.length > 0) noteEffect(decision, heard, unmet(run.workflow, conditions, run.id));
}

/** `known` has the keys of entries that the run has listened for. They have heard every event, unless it `wasAway`. */
export function listenForCancels(
  edit: RunEdit,
  known: readonly (string | null | undefined)[] = [],
  wasAway = false,
): void {
  const { run, workflow, decision } = edit;
  if (workflow.cancelOn.length === 0) return;
  run.listens = true;
  run.cancelOn = workflow.cancelOn.map((listener, index) => {
    const matchKey = known[index] === undefined ? matchKeyFor(edit, undefined, listener) : known[index];
    if (typeof matchKey === 'string' || matchKey === null) return matchKey;
    run.notes.push(matchKey);
    return null;
  });
  const unheard = run.cancelOn.filter((_, index) => wasAway || known[index] === undefined);
  const matchKeys = new Set(run.cancelOn.filter((matchKey) => matchKey !== null));
  const isConditional = run.version > 0 && workflow.cancelOn.some((listener) => listener.if);
  const listening: Listening = { run: run.id, of: isConditional ? [run.workflow, run.version] : undefined };
  for (const matchKey of matchKeys) decision.collections.listeners(matchKey).hold().put(run.id, listening);
  for (const matchKey of matchKeys) {
    if (!unheard.includes(matchKey)) continue;
    for (const [, heard] of heardAfter(edit, matchKey, sinceStart(edit))) {
      offerCancel(edit, matchKey, heard);
      if (run.ended) return;
    }
  }
}
