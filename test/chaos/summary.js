import { countRepeats } from './checker.js';
import { fateOf } from './expectations.js';

function tally(items, keyOf) {
  const counts = {};
  for (const key of items.map(keyOf).sort()) if (key) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

/** The median and the worst, in seconds. */
function spread(spansMs) {
  const sorted = spansMs.map((ms) => Math.round(ms / 100) / 10).sort((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], worst: sorted.at(-1) };
}

function recoveries(faults) {
  return Object.entries(tally(faults, ({ kind }) => kind)).map(([kind, count]) => {
    const own = faults.filter((fault) => fault.kind === kind);
    return {
      kind,
      count,
      lasted: spread(own.map(({ at, overAt }) => overAt - at)),
      recovered: spread(own.map(({ overAt, recoveredAt }) => recoveredAt - overAt)),
    };
  });
}

/** From a call that the receiver answered with 200 to its next arrival. */
function repeatGaps(hits) {
  const succeededAt = new Map();
  return hits.flatMap(({ id, at, status }) => {
    const before = succeededAt.get(id);
    if (status === 200) succeededAt.set(id, at);
    return before === undefined ? [] : at - before;
  });
}

export function summarise(evidence) {
  const { jobs, hits, runs, faults, statuses, notes, loadMs } = evidence;
  return {
    loadSeconds: Math.round(loadMs / 1000),
    events: tally(jobs, ({ channel }) => channel),
    workflows: tally(jobs, ({ workflow }) => workflow),
    resent: jobs.filter(({ resendAfterMs }) => resendAfterMs !== undefined).length,
    runs: tally(runs, ({ status }) => status),
    operations: tally(jobs, ({ operation }) => operation && `${operation.verb} ${operation.outcome}`),
    stops: tally(jobs, (job) => job.stop && (fateOf(job) === 'stopped' ? 'in time' : 'racing or late')),
    pauses: evidence.pauses.length,
    moves: tally(
      jobs,
      ({ move }) => move && (move.movedAt ? 'done' : move.isRefused ? 'too late' : `status ${move.status}`),
    ),
    erased: jobs.filter(({ erasedAt }) => erasedAt).length,
    ticks: evidence.ticks?.length,
    calls: hits.length,
    repeats: countRepeats(evidence),
    repeatedAfter: spread(repeatGaps(hits)),
    statuses,
    faults: faults.length,
    faultsBeforeRecovery: faults.filter(({ at }, index) => at < faults[index - 1]?.recoveredAt).length,
    recoveries: recoveries(faults),
    notes,
  };
}
