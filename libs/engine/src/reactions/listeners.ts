import { addEffect, type EventEffect, type MorrowEvent } from '@morrow/contracts';
import { valueAt } from '@morrow/workflow';
import { PAGE, type Decision } from '../decision.js';
import { noteEffect, notingEffects, quoted } from '../effects.js';
import { enforceLimits, withRun } from '../run/run-end.js';
import { eventValue } from '../run/scope.js';
import { carryOn } from '../run/steps/flow.js';
import { heardKey, matchKeyOf, mayCancel, offerCancel, turnOf } from '../run/waits/listening.js';
import { offerEvent } from '../run/waits/wait-for.js';
import { digest, type Heard, type Job } from '../state/collections.js';
import { pathsIn, type Listened } from '../workspace.js';

/** Most of a long list is passed over with a glance. A decision stops sooner if it must open the runs. */
const LONG_PAGE = 10 * PAGE;

type ListenersJob = Job & { kind: 'listeners' };

/** Gives the job for the next page, if there is one. */
export const tellListeners = (decision: Decision, job: ListenersJob): Job | undefined =>
  notingEffects(decision, job, job.heard, job.unmatched, () => tellPage(decision, job));

function tellPage(decision: Decision, job: ListenersJob): ListenersJob | undefined {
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
      if (!runStep || !offerEvent(runStep, matchKey, heard)) return;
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
  /** What is to be said if it reaches no run. */
  unmatched: EventEffect;
}

/** The match keys under which an event is heard, in order, and the listeners for which it lacks a value. */
export function matchKeysOf(
  event: MorrowEvent,
  listened: readonly Listened[],
): { hearings: Hearing[]; lacking: EventEffect[] } {
  const hearings = new Map<string, Hearing>();
  const lacking: EventEffect[] = [];
  for (const { workflow, path, by } of listened) {
    const paths = pathsIn(path);
    const values = paths.map((each) => valueAt(eventValue(event), each));
    if (!values.every((value) => value !== undefined)) {
      addEffect(lacking, {
        code: 'no_match',
        workflow,
        detail: `The event has no ${paths[values.indexOf(undefined)]}.`,
      });
      continue;
    }
    const matchKey = matchKeyOf(workflow, event.type, path, values);
    const sought = values.map((value, index) => `${paths[index]} = ${JSON.stringify(quoted(value))}`).join(' and ');
    hearings.set(matchKey, {
      matchKey,
      waitingIn: by === 'waitFor' ? workflow : hearings.get(matchKey)?.waitingIn,
      unmatched: { code: 'no_match', workflow, detail: `No run was listening for ${sought}.` },
    });
  }
  return { hearings: [...hearings.values()].sort((a, b) => (a.matchKey < b.matchKey ? -1 : 1)), lacking };
}

/** Applies an event to the runs that listen for a match key, and keeps it for those that will. */
export function hear(decision: Decision, { matchKey, waitingIn, unmatched }: Hearing, heard: Heard): void {
  const { event, acceptedAt, order } = heard;
  const whileRunsOf = waitingIn === undefined ? undefined : { workflows: [waitingIn], since: acceptedAt };
  // Until then a run that started before it may yet appear: from a backlog, a forEach, a dead letter or a replay.
  const expiresAt = decision.inLogUntil;
  decision.collections.heard(matchKey).put(heardKey(heard), heard, { expiresAt, whileRunsOf });
  const job = { kind: 'listeners', matchKey, heard, unmatched, generation: 0, after: '' } as const;
  if (waitingIn === undefined) {
    const rest = tellListeners(decision, job);
    if (rest) decision.postpone(rest);
  } else if (decision.collections.listeners(matchKey).hold().page('', 1).length > 0) {
    // It lets runs go on, so an earlier event that is still unread goes first. The id keeps those of one instant in order.
    decision.postpone(job, order + digest(matchKey, event.source, event.id), turnOf(heard, decision.now));
  } else noteEffect(decision, heard, unmatched);
}
