import { SUBJECT_DELETED, SUBJECT_UPDATED, type Trigger } from '@morrow/contracts';
import { addDuration, type Instant } from '@morrow/time';
import type { CompiledTrigger, Evaluated, EventTrigger, Scope, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { headOf, logEvent, noteEffect, unmet } from '../effects.js';
import { cancelRunsOf } from '../reactions/deletion.js';
import { hear, matchKeysOf } from '../reactions/listeners.js';
import { settingsFor } from '../run/run-edit.js';
import { FiringScope } from '../run/scope.js';
import { digest, orderOf, type Collection, type Firing, type Heard } from '../state/collections.js';
import { shareEvent, unshareEvent } from '../state/shared-events.js';
import { changeSubject } from '../subjects.js';
import { isLive } from '../workspace.js';
import { arrive } from './arrivals.js';
import { isCleared, noteDeletion } from './clearings.js';
import { interestIn } from './route.js';
import { startFailed, startRun } from './start-run.js';

/** An input that can never be applied. Nothing of it takes effect, and it becomes a dead letter. */
export class UnacceptableInput extends Error {}

/** The indexes of the trigger's entries that the event meets. A fault counts only when it meets none. */
export function entriesMet(entries: readonly EventTrigger[], type: string, scope: Scope): Evaluated<number[]> {
  const verdicts = entries.map((entry): Evaluated<boolean> => {
    if (entry.event !== type) return { ok: true, value: false };
    return entry.if?.evaluate(scope) ?? { ok: true, value: true };
  });
  const met = verdicts.flatMap((verdict, index) => (verdict.ok && verdict.value ? [index] : []));
  const fault = verdicts.find((verdict) => !verdict.ok);
  return fault && met.length === 0 ? { ...fault, message: `The trigger: ${fault.message}` } : { ok: true, value: met };
}

const progressOf = ({ workspace, collections }: Decision, workflow: string): Collection<Record<string, Instant>> =>
  collections.progress(`${workflow}/${workspace.workflows.get(workflow)?.firstVersion}`);

/** A change stream tells of a deletion twice, by a record and by a tombstone. One that is `known` starts nothing again. */
function applyDeletion(
  decision: Decision,
  subject: string,
  heard: Heard,
  isRepeat: boolean,
): 'done' | 'unfinished' | 'known' {
  const wasDeleted = decision.collections.deletions().get(digest(subject)) !== undefined;
  const isNews = isRepeat || removeSubject(decision, subject, heard.acceptedAt) || !wasDeleted;
  const { count, hasMore } = cancelRunsOf(decision, subject, heard);
  return hasMore ? 'unfinished' : isNews || count > 0 ? 'done' : 'known';
}

/** Leaves its runs. Answers whether it was stored. */
export function removeSubject(decision: Decision, subject: string, at = decision.now): boolean {
  forgetProgress(decision, subject);
  const subjects = decision.collections.subjects().hold(subject);
  const stored = subjects.get(subject);
  subjects.remove(subject);
  noteDeletion(decision, subject, at);
  return stored !== undefined;
}

/** What a deleted subject did must not count towards an `all` trigger if its id comes back. */
function forgetProgress(decision: Decision, subject: string): void {
  for (const [name, { workflow }] of decision.workspace.workflows) {
    if (workflow.trigger.kind === 'all') progressOf(decision, name).hold(subject).remove(subject);
  }
}

/** Notes a subject's progress through an `all` trigger. Gives the instant at which it was complete, once it is. */
function progress(
  decision: Decision,
  workflow: Workflow,
  trigger: CompiledTrigger & { kind: 'all' },
  firing: Firing,
  met: number[],
): Instant | undefined {
  const { subject } = firing.event;
  const incomplete = (detail: string): undefined =>
    void noteEffect(decision, firing, { code: 'incomplete', workflow: workflow.name, detail });
  if (subject === undefined) return incomplete('The event has no subject, so it does not count.');
  const { workspace } = decision;
  const collection = progressOf(decision, workflow.name).hold(subject);
  const settings = settingsFor(workspace.settings, workflow);
  const lapsesAt = (at: Instant): Instant => (trigger.within ? addDuration(at, trigger.within, settings) : Infinity);
  const before = collection.get(subject) ?? {};
  const done: Record<string, Instant> = {};
  const missing: string[] = [];
  const seenOfType = new Map<string, number>();
  for (const [index, { event }] of trigger.events.entries()) {
    // Named by type, so that progress outlives a new version that reorders the entries.
    seenOfType.set(event, (seenOfType.get(event) ?? 0) + 1);
    const name = `${seenOfType.get(event)}:${event}`;
    const at = met.includes(index) ? firing.startedAt : before[name];
    if (at !== undefined && lapsesAt(at) >= firing.startedAt) done[name] = at;
    else missing.push(event);
  }
  if (missing.length === 0) {
    collection.remove(subject);
    return Math.max(...Object.values(done));
  }
  collection.put(subject, done, trigger.within && { expiresAt: lapsesAt(firing.startedAt) });
  return incomplete(`Still to come: ${missing.join(', ')}.`);
}

/** One firing is one run, or with `forEach` a job that starts many, or with `collect` a part of one. False when `overlap` dropped it. */
export function fire(decision: Decision, workflow: Workflow, firing: Firing): boolean {
  const first = workflow.steps[0]?.body;
  if (first?.kind === 'collect') arrive(decision, workflow, first, firing);
  else if (!workflow.forEach) return startRun(decision, workflow, firing, firing.event.subject) !== undefined;
  // It reads subjects, which events in the backlog may change.
  else decision.postpone({ kind: 'forEach', firing, generation: 0, after: '' }, undefined, decision.now);
  return true;
}

const startsLater = ({ forEach, steps }: Workflow): boolean => forEach !== undefined || steps[0]?.kind === 'collect';

/** False if nothing came of it. */
function offer(decision: Decision, workflow: Workflow, firing: Firing): boolean {
  const { trigger } = workflow;
  const { event } = firing;
  if (trigger.kind === 'schedule') return false;
  if (isCleared(decision, firing)) {
    noteEffect(decision, firing, { code: 'not_live', workflow: workflow.name, detail: 'Its log was cleared.' });
    return false;
  }
  const met = entriesMet(
    trigger.events,
    event.type,
    new FiringScope(decision, workflow, event, event.subject, firing.startedAt),
  );
  if (!met.ok) startFailed(decision, workflow, firing, event.subject, met);
  else if (met.value.length === 0) {
    const conditions = trigger.events.filter((entry) => entry.event === event.type).map((entry) => entry.if);
    noteEffect(decision, firing, unmet(workflow.name, conditions));
  }
  if (!met.ok || met.value.length === 0) return !met.ok;
  const startedAt =
    trigger.kind === 'all' ? progress(decision, workflow, trigger, firing, met.value) : firing.startedAt;
  return startedAt !== undefined && fire(decision, workflow, { ...firing, startedAt });
}

/** Its data is not kept, so that deleting the first leaves none. */
export function noteDuplicate(decision: Decision, trigger: Trigger): void {
  const order = orderOf(trigger.acceptedAt, trigger.sequence);
  logEvent(decision, order, { ...trigger, event: headOf(trigger.event) }, [{ code: 'duplicate' }]);
}

/** The workflows that have the event as a trigger, and were not on when it was accepted. */
function passedOver({ workspace }: Decision, { event, starts, acceptedAt }: Trigger): string[] {
  const { off = [], triggered = [] } = interestIn(workspace, event.type) ?? {};
  const late = triggered.filter(({ enabledAt }) => enabledAt >= acceptedAt).map(({ workflow }) => workflow.name);
  return [...off, ...late].filter((name) => !starts.some(({ workflow }) => workflow === name));
}

/**
 * Applies an event, as far as one decision should go. If more is left the change set says so, and the event must be given again
 * as a repeat. Any other repeat does nothing.
 */
export function applyTrigger(decision: Decision, trigger: Trigger, isRepeat = false): void {
  const { workspace, changeSet, collections, effort } = decision;
  const { acceptedAt, depth, starts } = trigger;
  const { type, subject, source, id, data } = trigger.event;
  const order = orderOf(acceptedAt, trigger.sequence);
  const key = (): string => digest(source, id, order);
  const done = isRepeat ? collections.begun().hold(key()).get(key()) : { matchKey: '', starts: 0 };
  if (!done) return;
  const raisedBefore = changeSet.triggers.length;
  if (type === SUBJECT_UPDATED && subject !== undefined && !isRepeat) {
    const refusal = changeSubject(decision, subject, { merge: data });
    if (refusal) throw new UnacceptableInput(refusal.message);
    decision.subjectUpdate = { event: headOf(trigger.event), order };
  }
  const listened = interestIn(workspace, type)?.listened ?? [];
  const event = shareEvent(decision, trigger, order, listened);
  let isKept = isRepeat || listened.length > 0;
  let isOpen = listened.length > 0 || type === SUBJECT_UPDATED;
  const heard = { event, acceptedAt, order };
  const { hearings, lacking } = matchKeysOf(trigger.event, listened);
  const line = isRepeat ? undefined : logEvent(decision, order, trigger, lacking);
  for (const workflow of isRepeat ? [] : passedOver(decision, trigger))
    noteEffect(decision, heard, { code: 'not_live', workflow });
  // Listeners first, so that an event never cancels the run that it starts.
  const unheard = hearings.filter(({ matchKey }) => matchKey > done.matchKey);
  const deletes = type === SUBJECT_DELETED && done.starts === 0 ? subject : undefined;
  const deletion = deletes === undefined ? undefined : applyDeletion(decision, deletes, heard, isRepeat);
  let isFull = deletion === 'unfinished';
  if (deletion === 'known') done.starts = starts.length;
  for (const each of isFull ? [] : unheard) {
    if ((isFull = effort.isSpent && each !== unheard[0])) break;
    hear(decision, each, heard);
    done.matchKey = each.matchKey;
  }
  for (const [index, { workflow: name, version }] of isFull ? [] : starts.slice(done.starts).entries()) {
    if ((isFull = effort.isSpent && index + unheard.length > 0)) break;
    const workflow = isLive(workspace, name, version, []) && changeSet.source.version(workspace.name, name, version);
    const firing = { workflow: name, version, event, startedAt: acceptedAt, order, depth };
    if (!workflow) noteEffect(decision, heard, { code: 'not_live', workflow: name });
    else if (offer(decision, workflow, firing)) [isKept, isOpen] = [true, isOpen || startsLater(workflow)];
    done.starts += 1;
  }
  if (isFull) {
    changeSet.isUnfinished = true;
    collections.begun().put(key(), done, { expiresAt: decision.inLogUntil });
  } else if (isRepeat) collections.begun().remove(key());
  if (!isKept) unshareEvent(decision, event);
  else if (line) line.event = event;
  if (line && (isOpen || isFull)) line.part = 'open';
  for (const raised of changeSet.triggers.slice(raisedBefore)) raised.causedAt = trigger.causedAt ?? acceptedAt;
}
