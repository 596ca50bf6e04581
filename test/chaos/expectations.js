// What a producer may count on, from what it sent and was told. All instants are the machine's clock.
import { MOST_IN_A_DIGEST } from './workload.js';

/** Morrow's instants are whole milliseconds, rounded down. */
export const ROUNDING_MS = 1;
/** A call that an executor had begun when it froze leaves when it thaws. */
const THAW_MS = 15_000;

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

export const isThawed = (at, thaws) => thaws.some((thaw) => at >= thaw && at < thaw + THAW_MS);

/** The event was accepted at some instant between its first sending and its confirmation. */
export function dueAtOf({ data, sentAt }) {
  return data.until ? Date.parse(data.until) : sentAt + (data.seconds ?? 0) * 1000;
}

export const isInTime = (at, job) => at < dueAtOf(job) - ROUNDING_MS;

export function earliestCall(job, [first]) {
  if (first?.body.members?.length === MOST_IN_A_DIGEST) return job.sentAt;
  if (job.answer) return Math.min(job.answer.sentAt, dueAtOf(job));
  const { verb, outcome, sentAt, dueAt } = job.operation ?? {};
  if (!verb || verb === 'cancel' || outcome === 'too_late') return dueAtOf(job);
  if (verb === 'run-now') return Math.min(sentAt, dueAtOf(job));
  return outcome === 'done' ? dueAt : Math.min(dueAt, dueAtOf(job));
}

/** `called`, `stopped`, or `either` when it was not told which. */
export function fateOf(job) {
  const { workflow, operation, stop, erasedAt } = job;
  const stoppedAt = stop?.acceptedAt ?? erasedAt;
  if (stoppedAt) return isInTime(stoppedAt, job) ? 'stopped' : 'either';
  if (workflow === 'capped') return 'either';
  if (operation?.verb !== 'cancel') return 'called';
  return { done: 'stopped', too_late: 'called', unknown: 'either' }[operation.outcome];
}

/** By job, the jobs whose digests listed it after their own. */
export function joinedIn(hits) {
  const leaders = new Map();
  for (const { body } of hits)
    for (const id of body.members?.slice(1) ?? []) leaders.set(id, (leaders.get(id) ?? new Set()).add(body.job));
  return leaders;
}
