// Judges Morrow by what its users can see. It imports nothing of the server.
import { earliestCall, fateOf, groupBy, isInTime, isThawed, joinedIn, ROUNDING_MS } from './expectations.js';
import { judgeTicks, RULES_OF_A_GROUP, RULES_OF_A_JOB } from './features.js';
import { BACKOFF_MS, callsOf, LATER } from './workload.js';

/** The log's clock may be behind the receiver's, never ahead. */
const CLOCK_LAG_MS = 1000;
/** Here 0 is no answer at all and 502 is the proxy's word for the same. */
const EXPECTED_STATUSES = [0, 200, 201, 202, 409, 429, 502, 503];

function* judgeCalls(job, hits) {
  const fate = fateOf(job);
  const { operation } = job;
  if (fate === 'stopped' && hits.length > 0) yield ['after cancel', `called at ${hits[0].at}`];
  const earlyMs = earliestCall(job, hits) - hits[0]?.at;
  if (earlyMs > ROUNDING_MS) yield ['early', `by ${earlyMs} ms`];
  if (operation?.outcome === 'too_late' && isInTime(operation.answeredAt, job)) {
    yield ['early', `${operation.verb} was too late before the wait was due`];
  }
  for (const step of callsOf(job.workflow)) {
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
  const spanMs = calls.at(-1)?.at - earliestCall(job, calls);
  if (
    status === 'completed' &&
    step !== 'refused' &&
    attemptCount > 1 &&
    spanMs < (attemptCount - 1) * BACKOFF_MS - ROUNDING_MS
  ) {
    yield ['early', `${attemptCount} attempts in ${spanMs} ms`];
  }
  if (status === 'completed' && attemptCount < 1) yield ['log', `${step} is completed with no attempt`];
  const mayHaveCalled = status === 'completed' || (status === 'cancelled' && job.stop);
  if (!mayHaveCalled && calls.length > 0) yield ['log', `${step} is ${status}, yet was called`];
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
  // A condition or a cap skips the step, and the run completes.
  const stopped = job.workflow === 'journey' || job.workflow === 'capped' ? 'skipped' : 'cancelled';
  const allowed = { called: ['completed'], stopped: [stopped], either: ['completed', stopped] }[fateOf(job)];
  for (const step of callsOf(job.workflow)) {
    const action = actionsOf.get(id)?.find((action) => action.step === step);
    const calls = hits.filter(({ path }) => path === `/${step}`);
    const agrees = allowed.includes(action?.status) && status === action.status.replace('skipped', 'completed');
    if (agrees) yield* judgeStep(job, calls, action, thaws);
    else yield ['log', `${step} is ${action?.status} in a run that is ${status}`];
  }
}

/** `effects` are the codes of what its event did, by the event log. */
function* judgeJob(job, { hits, runs, leaders, effects }, actionsOf, evidence) {
  if (leaders) {
    if (leaders.size + runs.length > 1) yield ['repeated', `it is in ${leaders.size + runs.length} digests`];
  } else {
    yield* judgeCalls(job, hits);
    if (!job.erasedAt) yield* judgeLog(job, hits, runs, actionsOf, evidence.thaws);
    yield* RULES_OF_A_JOB[job.workflow]?.(job, hits, evidence) ?? [];
  }
  if (job.erasedAt) {
    if (runs.length + effects.length > 0) yield ['erased', 'its run or its event is still in the log'];
  } else if (evidence.effects && job.workflow !== LATER && String(effects) !== (leaders ? 'joined' : 'started')) {
    yield ['event log', `its effects are [${effects}]`];
  }
}

/**
 * @param evidence `jobs`, `statuses` and `pauses` from the producers; `hits`, in order of arrival, `ticks` and `tokens` from the
 * receiver; `runs`, `actions`, `effects`, `auditedMoves`, `waits` and `deadLetters` from the API; `thaws`, when frozen
 * executors were let go; `deaths`, failed probes.
 * @returns {{ rule: string, job?: string, detail: string }[]}
 */
export function check(evidence) {
  const { jobs, statuses, hits, ticks, runs, actions, effects, waits, deadLetters, deaths } = evidence;
  const hitsOf = groupBy(hits, ({ body }) => body.job);
  const runsOf = groupBy(runs, ({ subject }) => subject);
  const actionsOf = groupBy(actions, ({ run }) => run);
  const leadersOf = joinedIn(hits);
  const violations = [];
  const add = (rule, job, detail) => violations.push({ rule, job, detail });
  for (const job of jobs) {
    const { id } = job;
    const own = {
      hits: hitsOf.get(id) ?? [],
      runs: runsOf.get(id) ?? [],
      leaders: leadersOf.get(id),
      effects: effects?.[id] ?? [],
    };
    for (const [rule, detail] of judgeJob(job, own, actionsOf, evidence)) add(rule, id, detail);
  }
  const hitsOfGroup = groupBy(hits, ({ body }) => body.data.group);
  for (const [group, own] of groupBy(jobs, ({ data }) => data.group)) {
    const faults = RULES_OF_A_GROUP[group && own[0].workflow]?.(own, hitsOfGroup.get(group) ?? []);
    for (const [rule, detail, job] of faults ?? []) add(rule, job, detail);
  }
  for (const [rule, detail] of ticks ? judgeTicks(ticks) : []) add(rule, undefined, detail);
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
