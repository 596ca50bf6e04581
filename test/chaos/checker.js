// Judges Morrow by what its users can see. It imports nothing of the server, and all instants are the machine's clock.
import { BACKOFF_MS, CALLS } from './workload.js';

/** Morrow's instants are whole milliseconds, rounded down. */
const ROUNDING_MS = 1;
/** A call that an executor had begun when it froze leaves when it thaws. */
const THAW_MS = 15_000;
/** The log's clock may be behind the receiver's, never ahead. */
const CLOCK_LAG_MS = 1000;
/** Here 0 is no answer at all and 502 is the proxy's word for the same. */
const EXPECTED_STATUSES = [0, 200, 202, 409, 429, 502, 503];

/** A call that had begun as a pause was confirmed may take this long to arrive on a busy machine. */
const UNDER_WAY_MS = 1500;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** The event was accepted at some instant between its first sending and its confirmation. */
export function dueAtOf({ data, sentAt }) {
  return data.until ? Date.parse(data.until) : sentAt + (data.seconds ?? 0) * 1000;
}

function earliestCall(job) {
  const { verb, outcome, sentAt, dueAt } = job.operation ?? {};
  if (!verb || verb === 'cancel' || outcome === 'too_late') return dueAtOf(job);
  if (verb === 'run-now') return Math.min(sentAt, dueAtOf(job));
  return outcome === 'done' ? dueAt : Math.min(dueAt, dueAtOf(job));
}

/** What the producer may count on: `called`, `cancelled`, or `either` when it was not told which. */
export function fateOf(job) {
  const { operation, refund } = job;
  if (refund) return refund.acceptedAt < dueAtOf(job) - ROUNDING_MS ? 'cancelled' : 'either';
  if (operation?.verb !== 'cancel') return 'called';
  return { done: 'cancelled', too_late: 'called', unknown: 'either' }[operation.outcome];
}

const isThawed = (at, thaws) => thaws.some((thaw) => at >= thaw && at < thaw + THAW_MS);

/** Nothing arrives during a pause, and a refund that is accepted during one still cancels what it holds. */
function* judgePaused(job, hits, { pauses, thaws }) {
  for (const { from, to } of pauses) {
    const during = hits.find(({ at }) => at > from + UNDER_WAY_MS && at < to && !isThawed(at, thaws));
    if (during) yield ['paused', `called at ${during.at}, in a pause from ${from} to ${to}`];
    const isHeld = dueAtOf(job) > from + UNDER_WAY_MS && job.refund?.acceptedAt < to - ROUNDING_MS;
    if (isHeld && hits.length > 0) yield ['after cancel', `called at ${hits[0].at}, though refunded in a pause`];
  }
}

/** Runs start on the second version, and are moved to the first. */
function* judgeMoved({ move, ...job }, hits) {
  const versions = new Set(hits.map(({ body }) => body.version));
  const wentBack = hits.some(({ body }, index) => body.version > hits[index - 1]?.body.version);
  if (wentBack) yield ['moved', 'the old version called after the new one'];
  if (move.movedAt < dueAtOf(job) - ROUNDING_MS && versions.has(2))
    yield ['moved', 'the old version called after the move'];
  if (move.isRefused && versions.has(1)) yield ['moved', 'it moved, though none was counted'];
}

/** That no completed step is sent again, and that the failed one keeps its id, are the rule `repeated`. */
function* judgeResumed(_job, hits) {
  const mended = hits.findIndex(({ path, status }) => path === '/refused' && status === 200);
  if (hits.slice(0, mended < 0 ? Infinity : mended).some(({ path }) => path === '/last')) {
    yield ['resumed', 'the last step came before the failed one had succeeded'];
  }
}

const OWN_RULES = { paused: judgePaused, moved: judgeMoved, resumed: judgeResumed };

function* judgeCalls(job, hits) {
  const fate = fateOf(job);
  const { operation } = job;
  if (fate === 'cancelled' && hits.length > 0) yield ['after cancel', `called at ${hits[0].at}`];
  const earlyMs = earliestCall(job) - hits[0]?.at;
  if (earlyMs > ROUNDING_MS) yield ['early', `by ${earlyMs} ms`];
  if (operation?.outcome === 'too_late' && operation.answeredAt < dueAtOf(job) - ROUNDING_MS) {
    yield ['early', `${operation.verb} was too late before the wait was due`];
  }
  for (const step of CALLS[job.workflow]) {
    const calls = hits.filter(({ path }) => path === `/${step}`);
    if (fate === 'called' && !calls.some(({ status }) => status === 200)) yield ['lost', `${step} never succeeded`];
    if (new Set(calls.map(({ id }) => id)).size > 1) yield ['repeated', `${step} came under two webhook-ids`];
  }
}

function* judgeStep(job, calls, action, thaws) {
  const { step, status, attemptCount, endedAt, dueAt } = action;
  if (status === 'completed' && !calls.some((call) => call.status === 200)) {
    yield ['log', `${step} is completed, and the receiver never said so`];
  }
  // The last attempt reached the receiver, and none began before the job was due.
  const spanMs = calls.at(-1)?.at - earliestCall(job);
  if (
    status === 'completed' &&
    step !== 'refused' &&
    attemptCount > 1 &&
    spanMs < (attemptCount - 1) * BACKOFF_MS - ROUNDING_MS
  ) {
    yield ['early', `${attemptCount} attempts in ${spanMs} ms`];
  }
  if (status === 'completed' && attemptCount < 1) yield ['log', `${step} is completed with no attempt`];
  if (status === 'cancelled' && calls.length > 0 && !job.refund) yield ['log', `${step} is cancelled, yet was called`];
  // A busy receiver may read an attempt long after it timed out, so each attempt but the last excuses one late call.
  const late = calls.slice(1).filter(({ at }) => at > Date.parse(endedAt) + CLOCK_LAG_MS && !isThawed(at, thaws));
  if (status === 'completed' && late.length > attemptCount - 1) {
    yield ['repeated', `${step} came again at ${late.at(-1)?.at}, after its outcome was recorded at ${endedAt}`];
  }
  const { verb, outcome, dueAt: movedTo } = job.operation ?? {};
  if (verb === 'reschedule' && outcome === 'done' && attemptCount === 1 && Date.parse(dueAt) !== movedTo) {
    yield ['log', `${step} was moved to ${movedTo}, and is shown due at ${dueAt}`];
  }
}

function* judgeLog(job, hits, runs, actionsOf, thaws) {
  if (runs.length === 0) return yield [hits.length > 0 ? 'log' : 'lost', 'no run is in the log'];
  if (runs.length > 1) return yield ['repeated', `${runs.length} runs`];
  const [{ id, status, endedAt }] = runs;
  if (!endedAt) return yield ['unfinished', `the run is ${status}`];
  const allowed = { called: ['completed'], cancelled: ['cancelled'], either: ['completed', 'cancelled'] }[fateOf(job)];
  if (!allowed.includes(status)) yield ['log', `the run is ${status}`];
  for (const step of CALLS[job.workflow]) {
    const action = actionsOf.get(id)?.find((action) => action.step === step);
    const calls = hits.filter(({ path }) => path === `/${step}`);
    if (action?.status !== status) yield ['log', `${step} is ${action?.status} in a run that is ${status}`];
    else yield* judgeStep(job, calls, action, thaws);
  }
}

/** By first arrivals, since a repeat may come at any time: under one key, each `enter` is followed by its own `leave`. */
function* judgeLocks(hits) {
  const firsts = [...groupBy(hits, ({ body, path }) => body.job + path).values()].map(([first]) => first);
  for (const [lock, calls] of groupBy(firsts, ({ body }) => body.data.lock)) {
    if (lock === undefined) continue;
    const intruder = calls.find(({ body }, index) => index % 2 === 1 && body.job !== calls[index - 1].body.job);
    if (intruder) yield { rule: 'lock', job: intruder.body.job, detail: `entered ${lock} while it was held` };
  }
}

/**
 * @param evidence `jobs`, `statuses` and `pauses` from the producers; `hits` from the receiver, in order of arrival; `runs`,
 * `actions`, `waits` and `deadLetters` from the API; `thaws`, when frozen executors were let go; `deaths`, failed probes.
 * @returns {{ rule: string, job?: string, detail: string }[]}
 */
export function check({ jobs, statuses, pauses, hits, runs, actions, waits, deadLetters, thaws, deaths }) {
  const hitsOf = groupBy(hits, ({ body }) => body.job);
  const runsOf = groupBy(runs, ({ subject }) => subject);
  const actionsOf = groupBy(actions, ({ run }) => run);
  const violations = [...judgeLocks(hits)];
  const add = (rule, job, detail) => violations.push({ rule, job, detail });
  for (const job of jobs) {
    const own = hitsOf.get(job.id) ?? [];
    const faults = [...judgeCalls(job, own), ...judgeLog(job, own, runsOf.get(job.id) ?? [], actionsOf, thaws)];
    faults.push(...(OWN_RULES[job.workflow]?.(job, own, { pauses, thaws }) ?? []));
    for (const [rule, detail] of faults) add(rule, job.id, detail);
  }
  const sent = new Set(jobs.map(({ id }) => id));
  for (const id of new Set([...hitsOf.keys(), ...runsOf.keys()])) if (!sent.has(id)) add('invented', id, 'never sent');
  for (const [id, calls] of groupBy(hits, ({ id }) => id)) {
    const other = calls.find(({ body, path }) => body.job !== calls[0].body.job || path !== calls[0].path);
    if (!id || other) add('webhook-id', calls[0].body.job, `${id} is not its own`);
  }
  for (const { subject, id } of waits) add('unfinished', subject, `the wait ${id} is left`);
  for (const { reason } of deadLetters) add('dead letter', undefined, reason);
  for (const death of deaths) add('liveness', undefined, death);
  for (const [status, count] of Object.entries(statuses)) {
    if (!EXPECTED_STATUSES.includes(Number(status))) add('status', undefined, `${count} answers of ${status}`);
  }
  return violations;
}

/** Calls that came again although the receiver had answered 200, or more often than the log has attempts. */
export function countRepeats({ hits, actions }) {
  const attempts = new Map(actions.map(({ subject, step, attemptCount }) => [`${subject}/${step}`, attemptCount]));
  let repeats = 0;
  for (const [key, calls] of groupBy(hits, ({ body, path }) => body.job + path)) {
    const successes = calls.filter(({ status }) => status === 200).length;
    repeats += Math.max(0, successes - 1, calls.length - Math.max(1, attempts.get(key) ?? 0));
  }
  return repeats;
}
