// Events that are to be collected may be applied in any order. So each is first only put among the arrivals, and a job
// takes them from there in the order of acceptance, once intake has passed them.
import { SUBJECT_DELETED } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Body, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { noteEffect } from '../effects.js';
import type { RunEdit } from '../run/run-edit.js';
import { withRun } from '../run/run-end.js';
import { FiringScope } from '../run/scope.js';
import { stopCollecting } from '../run/steps/step-end.js';
import { bytesOf, join } from '../run/waits/collecting.js';
import { digest, partsOfOrder, type Arrival, type Firing, type Job } from '../state/collections.js';
import { wholeEvent } from '../state/shared-events.js';
import { isLive } from '../workspace.js';
import { isCleared } from './clearings.js';
import { startFailed, startRun } from './start-run.js';

type Arrivals = readonly [key: string, Arrival][];

const AT_ONCE = { events: 500, bytes: 1024 * 1024 };

/** So it goes ahead of any collection that closes late enough to take it. */
const turnOf = (key: string): Instant => partsOfOrder(key).acceptedAt;

export function arrive(
  decision: Decision,
  workflow: Workflow,
  collect: Body & { kind: 'collect' },
  firing: Firing,
): void {
  const { changeSet, collections, workspace } = decision;
  const { event, order, startedAt } = firing;
  const name = collect.key.evaluate(new FiringScope(decision, workflow, event, event.subject, startedAt));
  if (!name.ok) {
    startFailed(decision, workflow, firing, event.subject, {
      code: name.code,
      message: `collect.key: ${name.message}`,
    });
    return;
  }
  const key = digest(workflow.name, workspace.workflows.get(workflow.name)?.firstVersion, name.value);
  const place = order + digest(workflow.name, event.source, event.id);
  collections.arrivals().put(place, { ...firing, key, bytes: bytesOf(wholeEvent(decision, event)) });
  const span = changeSet.arrivals.get(workspace.name) ?? { job: place, first: place, last: place };
  if (place < span.first) span.first = place;
  if (place > span.last) span.last = place;
  changeSet.arrivals.set(workspace.name, span);
  decision.postpone({ kind: 'arrivals', through: span.last, generation: 0, after: '' }, span.job, turnOf(span.first));
}

/** False if something has happened since it was accepted that would have cancelled its run. */
function stillCounts(decision: Decision, arrival: Arrival): boolean {
  const { workflow, version, event, startedAt } = arrival;
  const { subject, type } = event;
  const deletedAt = subject === undefined ? undefined : decision.collections.deletions().get(digest(subject));
  const isDeleted = type !== SUBJECT_DELETED && startedAt <= (deletedAt ?? -Infinity);
  if (!isDeleted && isLive(decision.workspace, workflow, version, []) && !isCleared(decision, arrival)) return true;
  noteEffect(decision, arrival, {
    code: 'not_live',
    workflow,
    detail: isDeleted ? 'Its subject was deleted.' : undefined,
  });
  return false;
}

/** Gives the arrivals that come too late for the run. Unless there are none, no later event finds it. */
function offer(edit: RunEdit, key: string, arrivals: Arrivals): Arrivals {
  const { decision, run } = edit;
  const [runStep] = edit.topLevel;
  if (!runStep) return arrivals;
  const rest = join(runStep, arrivals);
  for (const [, arrival] of arrivals.slice(0, arrivals.length - rest.length))
    noteEffect(decision, arrival, { code: 'joined', workflow: run.workflow, run: run.id });
  const { collect, parked } = runStep.state;
  if (rest.length > 0) stopCollecting(runStep);
  else if (collect && parked && collect.key === undefined)
    decision.collections.collecting().put((collect.key = key), run.id);
  return rest;
}

/** Applies the arrivals of one key. Gives those for which the decision has no room. */
function collect(decision: Decision, key: string, arrivals: Arrivals): Arrivals {
  const { collections, changeSet, workspace, effort } = decision;
  const open = collections.collecting().get(key);
  let rest = (open !== undefined && withRun(decision, open, (edit) => offer(edit, key, arrivals))) || arrivals;
  for (let first = rest[0]?.[1]; first && (rest === arrivals || !effort.isSpent); first = rest[0]?.[1]) {
    rest = rest.slice(1);
    const workflow = changeSet.source.version(workspace.name, first.workflow, first.version);
    if (workflow) startRun(decision, workflow, first, first.event.subject, (edit) => (rest = offer(edit, key, rest)));
  }
  return rest;
}

/** Gives the job for the next page, if there is one. */
export function applyArrivals(decision: Decision, job: Job & { kind: 'arrivals' }): Job | undefined {
  const { collections, changeSet, caughtUpTo, effort } = decision;
  const arrivals = collections.arrivals().hold();
  const page = arrivals.page('', AT_ONCE.events + 1);
  const byKey = new Map<string, [string, Arrival][]>();
  let [taken, bytes] = [0, 0];
  for (const entry of page) {
    const [place, arrival] = entry;
    if (taken === AT_ONCE.events || bytes > AT_ONCE.bytes || turnOf(place) > caughtUpTo) break;
    taken += 1;
    bytes += arrival.bytes;
    if (!stillCounts(decision, arrival)) arrivals.remove(place);
    else if (!byKey.get(arrival.key)?.push(entry)) byKey.set(arrival.key, [entry]);
  }
  let isCut = false;
  for (const [index, [key, entries]] of [...byKey].entries()) {
    const rest = index > 0 && effort.isSpent ? entries : collect(decision, key, entries);
    for (const [place] of entries.slice(0, entries.length - rest.length)) arrivals.remove(place);
    isCut ||= rest.length > 0;
  }
  const [next] = page[taken] ?? [];
  changeSet.size += bytes;
  // No collection may close while an event that intake has passed is still here.
  if (isCut || (next !== undefined && turnOf(next) <= caughtUpTo)) return { ...job, notBefore: undefined };
  return next !== undefined && next <= job.through ? { ...job, notBefore: turnOf(next) } : undefined;
}
