// The rules of single features. Each yields `[rule, detail]` for a job, or `[rule, detail, job]` for many.
import { dueAtOf, groupBy, isInTime, isThawed, ROUNDING_MS } from './expectations.js';
import { callsOf, CAP, DIGEST_SECONDS, MOST_IN_A_DIGEST, ROUND_MS, TICK_MS } from './workload.js';

/** A call that had begun as a pause was confirmed may take this long to arrive on a busy machine. */
const UNDER_WAY_MS = 1500;

/** Nothing arrives during a pause, and a refund that is accepted during one still cancels what it holds. */
function* paused(job, hits, { pauses, thaws }) {
  for (const { from, to } of pauses) {
    const during = hits.find(({ at }) => at > from + UNDER_WAY_MS && at < to && !isThawed(at, thaws));
    if (during) yield ['paused', `called at ${during.at}, in a pause from ${from} to ${to}`];
    const isHeld = dueAtOf(job) > from + UNDER_WAY_MS && job.stop?.acceptedAt < to - ROUNDING_MS;
    if (isHeld && hits.length > 0) yield ['after cancel', `called at ${hits[0].at}, though refunded in a pause`];
  }
}

/** Runs start on the second version, and are moved to the first. */
function* moved(job, hits, { auditedMoves }) {
  const { movedAt, isRefused } = job.move;
  const versions = new Set(hits.map(({ body }) => body.version));
  const wentBack = hits.some(({ body }, index) => body.version > hits[index - 1]?.body.version);
  if (wentBack) yield ['moved', 'the old version called after the new one'];
  if (isInTime(movedAt, job) && versions.has(2)) yield ['moved', 'the old version called after the move'];
  if (isRefused && versions.has(1)) yield ['moved', 'it moved, though none was counted'];
  const audited = auditedMoves[job.id] ?? 0;
  if (audited > (isRefused ? 0 : 1) || (audited === 0 && (movedAt || versions.has(1))))
    yield ['audit', `${audited} moves are in the trail`];
}

/** That no completed step is sent again, and that the failed one keeps its id, are the rule `repeated`. */
function* resumed(_job, hits) {
  const mended = hits.findIndex(({ path, status }) => path === '/refused' && status === 200);
  if (hits.slice(0, mended < 0 ? Infinity : mended).some(({ path }) => path === '/last')) {
    yield ['resumed', 'the last step came before the failed one had succeeded'];
  }
}

function* asked(job, hits) {
  const { answer, plan } = job;
  const allowed = !answer ? ['nothing'] : isInTime(answer.acceptedAt, job) ? [plan.type] : [plan.type, 'nothing'];
  for (const { body, at } of hits) {
    if (!allowed.includes(body.heard)) yield ['heard', `${body.heard}, and not ${allowed.join(' or ')}`];
    if (body.heard === 'nothing' && isInTime(at, job)) yield ['early', 'it timed out before its time'];
  }
}

function* polled(job, hits) {
  const paths = [...new Set(hits.map(({ path }) => path.slice(1)))];
  if (paths.some((path, round) => path !== callsOf('polled')[round])) yield ['rounds', `they came as ${paths}`];
  for (const { path, at } of hits) {
    if (at < job.sentAt + Number(path.at(-1)) * ROUND_MS - ROUNDING_MS) yield ['early', `${path} came at ${at}`];
  }
}

function* login(_job, hits, { tokens }) {
  for (const { token } of hits) if (!tokens.includes(token)) yield ['login', `it called with the token ${token}`];
}

export const RULES_OF_A_JOB = { paused, moved, resumed, asked, polled, login };

/** By first arrivals, since a repeat may come at any time: under one key, each `enter` is followed by its own `leave`. */
function* sync(_jobs, hits) {
  const calls = [...groupBy(hits, ({ body, path }) => body.job + path).values()].map(([first]) => first);
  const intruder = calls.find(({ body }, index) => index % 2 === 1 && body.job !== calls[index - 1].body.job);
  if (intruder) yield ['lock', 'it entered while the lock was held', intruder.body.job];
}

function* capped(jobs, hits) {
  const called = new Set(hits.map(({ body }) => body.job)).size;
  if (called !== Math.min(CAP, jobs.length))
    yield ['cap', `${called} of ${jobs.length} with its key called`, jobs[0].id];
}

/** A digest has room for an event, and has it, exactly if that was accepted while it was open. */
function* digest(jobs, hits) {
  const spanMs = DIGEST_SECONDS * 1000;
  const byId = new Map(jobs.map((job) => [job.id, job]));
  for (const [id, calls] of groupBy(hits, ({ body }) => body.job)) {
    const [first, { members }] = [byId.get(id), calls[0].body];
    const blame = (detail) => ['digest', `${members}: ${detail}`, id];
    if (members[0] !== id || members.length > MOST_IN_A_DIGEST || new Set(members).size < members.length)
      yield blame('that is no digest of its own');
    if (calls.some(({ body }) => String(body.members) !== String(members))) yield blame('a repeat had others');
    for (const [index, member] of members.map((member) => byId.get(member)).entries()) {
      if (!member) yield blame('one has another key');
      else if (member.sentAt > first.acceptedAt + spanMs + ROUNDING_MS)
        yield blame(`${member.id} came after it closed`);
      else if (member.acceptedAt < byId.get(members[index - 1])?.sentAt - ROUNDING_MS)
        yield blame('they are out of order');
    }
    const belongs = ({ sentAt, acceptedAt }) => sentAt > first.acceptedAt + ROUNDING_MS && isInTime(acceptedAt, first);
    const left = members.length < MOST_IN_A_DIGEST && jobs.find((job) => belongs(job) && !members.includes(job.id));
    if (left) yield blame(`${left.id} is missing`);
  }
}

/** Each is given the jobs that share a key, and their calls. */
export const RULES_OF_A_GROUP = { sync, capped, digest };

export function* judgeTicks(ticks) {
  if (ticks.length === 0) yield ['tick', 'none came'];
  for (const [time, calls] of groupBy(ticks, ({ body }) => body.at)) {
    if (Date.parse(time) % TICK_MS !== 0) yield ['tick', `${time} is none of the schedule`];
    if (calls[0].at < Date.parse(time) - ROUNDING_MS) yield ['early', `the tick of ${time} came at ${calls[0].at}`];
    if (new Set(calls.map(({ id }) => id)).size > 1)
      yield ['repeated', `the tick of ${time} came under two webhook-ids`];
  }
}
