import type { Instant } from '@morrow/time';
import type { Step } from '@morrow/workflow';
import type { Halt } from '../../state/run.js';
import { hasEnded, type RunStep } from '../run-edit.js';

/** A step is ready since an instant, or will never be. Undefined: it is too soon to say. */
export type Readiness = { readyAt: Instant } | { halt: Halt } | undefined;

/** Whether a list need not wait for this step any longer. A `later` block lets go as soon as it is reached. */
export const hasLetGo = ({ step, status }: RunStep): boolean =>
  step.kind === 'later' ? status !== 'pending' : hasEnded(status);

function passedAt({ step, seen, edit }: RunStep): Instant {
  return (step.kind === 'later' ? seen?.readyAt : undefined) ?? seen?.passedAt ?? seen?.endedAt ?? edit.now;
}

function byNeeds({ mode, steps }: NonNullable<Step['needs']>, list: readonly RunStep[], since: Instant): Readiness {
  const needed = list.filter(({ step }) => steps.includes(step.id));
  const met = needed.filter(
    ({ status }) =>
      status === 'completed' || status === 'completed_with_errors' || (mode === 'ended' && status === 'skipped'),
  );
  const unmet = needed.filter((runStep) => hasEnded(runStep.status) && !met.includes(runStep));
  if (met.length === needed.length && mode !== 'any') return { readyAt: Math.max(since, ...met.map(passedAt)) };
  if (met.length > 0 && mode === 'any') return { readyAt: Math.min(...met.map(passedAt)) };
  if (mode === 'any' ? unmet.length < needed.length : unmet.length === 0) return undefined;
  const message = `It needs ${unmet.map(({ step, status }) => `${step.id} (${status})`).join(', ')}.`;
  return { halt: { status: 'skipped', note: { code: 'dependency_unmet', message } } };
}

/** When the steps inside a step began: for a repeat, those of its newest round. */
export function listBeganAt({ step, seen }: RunStep): Instant | undefined {
  if (step.kind !== 'repeat') return seen?.startedAt;
  return seen?.repeat?.begun ? seen.repeat.at : undefined;
}

/** `since` is when the list itself started. */
export function readinessOf(
  runStep: RunStep,
  previous: RunStep | undefined,
  list: readonly RunStep[],
  since: Instant,
): Readiness {
  if (runStep.step.needs) return byNeeds(runStep.step.needs, list, since);
  if (!previous) return { readyAt: since };
  if (!hasLetGo(previous)) return undefined;
  const halt = previous.seen?.halt;
  return halt ? { halt } : { readyAt: passedAt(previous) };
}

/** How a list that has let go turned out. What goes wrong in a `later` block stays in it. */
export function outcomeOf(list: readonly RunStep[]): { failed?: RunStep; errors: boolean; cancelled: boolean } {
  const own = list.filter(({ step }) => step.kind !== 'later');
  return {
    failed: own.find(({ status, step }) => status === 'failed' && !step.continueOnError),
    errors: list.some(({ status }) => status === 'failed' || status === 'completed_with_errors'),
    cancelled: own.some(({ status }) => status === 'cancelled'),
  };
}
