import type { MorrowEvent } from '@morrow/contracts';
import { valueAt } from '@morrow/workflow';
import { PAGE, type Decision } from '../decision.js';
import { enforceLimits, withRun } from '../run/run-end.js';
import { eventValue } from '../run/scope.js';
import { carryOn } from '../run/steps/flow.js';
import { heardKey, matchKeyOf, mayCancel, offerCancel, offerEvent, turnOf } from '../run/waits/listening.js';
import { digest, type Heard, type Job } from '../state/collections.js';
import { pathsIn, type Listened } from '../workspace.js';

/** Most of a long list is passed over with a glance. A decision stops sooner if it must open the runs. */
const LONG_PAGE = 10 * PAGE;

/** Gives the job for the next page, if there is one. */
export function tellListeners(decision: Decision, job: Job & { kind: 'listeners' }): Job | undefined {
  const { matchKey, heard } = job;
  const size = job.after ? LONG_PAGE : PAGE;
  const page = decision.collections.listeners(matchKey).hold().page(job.after, size);
  let served: string | undefined;
  for (const [index, [, listening]] of page.entries()) {
    const { run, step } = listening;
    if (run === served) continue;
    if (decision.effort.isSpent) return { ...job, after: page[index - 1]?.[0] ?? job.after };
    if (!mayCancel(decision, listening, heard)) continue;
    withRun(decision, run, (edit) => {
      if (step === undefined) return offerCancel(edit, matchKey, heard);
      enforceLimits(edit);
      const runStep = edit.runStep(step);
      if (!runStep || !offerEvent(runStep, heard)) return;
      served = run;
      carryOn(runStep);
    });
  }
  const [after, last] = page[size - 1] ?? [];
  // One event ends one waitFor of a run, so the run's other listeners are passed over.
  return after === undefined ? undefined : { ...job, after: last?.run === served ? `${served}~` : after };
}

/** `waitingIn`: the workflow whose runs may reach a `waitFor` for it at any later time. */
export interface Hearing {
  matchKey: string;
  waitingIn?: string;
}

/** The match keys under which an event is heard, in order. */
export function matchKeysOf(event: MorrowEvent, listened: readonly Listened[]): Hearing[] {
  const matchKeys = new Map<string, string | undefined>();
  for (const { workflow, path, by } of listened) {
    const values = pathsIn(path).map((each) => valueAt(eventValue(event), each));
    if (!values.every((value) => value !== undefined)) continue;
    const matchKey = matchKeyOf(workflow, event.type, path, values);
    matchKeys.set(matchKey, by === 'waitFor' ? workflow : matchKeys.get(matchKey));
  }
  return [...matchKeys.keys()].sort().map((matchKey) => ({ matchKey, waitingIn: matchKeys.get(matchKey) }));
}

/** Applies an event to the runs that listen for a match key, and keeps it for those that will. */
export function hear(decision: Decision, { matchKey, waitingIn }: Hearing, heard: Heard): void {
  const { event, acceptedAt, order } = heard;
  const whileRunsOf = waitingIn === undefined ? undefined : { workflows: [waitingIn], since: acceptedAt };
  // Until then a run that started before it may yet appear: from a backlog, a forEach, a dead letter or a replay.
  const expiresAt = decision.inLogUntil;
  decision.collections.heard(matchKey).put(heardKey(heard), heard, { expiresAt, whileRunsOf });
  const job = { kind: 'listeners', matchKey, heard, generation: 0, after: '' } as const;
  if (waitingIn === undefined) {
    const rest = tellListeners(decision, job);
    if (rest) decision.postpone(rest);
  } else if (decision.collections.listeners(matchKey).hold().page('', 1).length > 0) {
    // It lets runs go on, so an earlier event that is still unread goes first. The id keeps those of one instant in order.
    decision.postpone(job, order + digest(matchKey, event.source, event.id), turnOf(heard, decision.now));
  }
}
