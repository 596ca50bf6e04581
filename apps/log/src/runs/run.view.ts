import type { ActionRequest, AttemptRecord, Outcome, RunRecord, StepRecord } from '@morrow/contracts';
import { formatInstant, type Instant } from '@morrow/time';
import { actionOf, isOutbound, type RunStepKind } from '@morrow/workflow';
import { payloadOf } from '../events/event.shape.js';
import type { LoggedStep } from '../history/steps.store.js';
import type { Mask } from '../masking/mask.js';
import type { AttemptView, RunView, StepView } from './run.schema.js';

const instantText = (instant: Instant | undefined): string | undefined =>
  instant === undefined ? undefined : formatInstant(instant);

export const actionIdOf = ({ history, step }: LoggedStep): string => `${history.run.id}.${step.key}`;

export const isReplayable = ({ step, attemptCount }: LoggedStep): boolean =>
  step.status === 'failed' && isOutbound(step.kind) && attemptCount > 0;

export const runView = (
  { startedAt, endedAt, ...run }: RunRecord,
  mask: Mask,
): Omit<RunView, 'steps' | 'nextSteps'> => ({
  ...run,
  notes: mask.notes(run.notes),
  startedAt: formatInstant(startedAt),
  endedAt: instantText(endedAt) ?? null,
});

export const stepView = (step: StepRecord, mask: Mask): StepView => ({
  id: step.id,
  key: step.key,
  index: step.indexes.at(-1),
  indexes: step.indexes.length ? step.indexes : undefined,
  parent: step.parent,
  kind: step.kind as RunStepKind,
  sentence: mask.text(step.sentence),
  status: step.status,
  notes: mask.notes(step.notes),
  wait: step.wait,
  dueAt: instantText(step.dueAt),
  explanation: step.explanation?.map((line) => mask.text(line)),
  latenessMs: step.latenessMs,
  startedAt: instantText(step.startedAt),
  endedAt: instantText(step.endedAt),
});

export function attemptView(stored: AttemptRecord, mask: Mask): AttemptView {
  const { number, action, beganAt, endedAt, outcome } = mask.attempt(stored);
  return {
    number,
    webhookId: action.id,
    beganAt: formatInstant(beganAt),
    endedAt: formatInstant(endedAt),
    request: requestView(action.request),
    answer: answerView(outcome),
  };
}

function requestView(request: ActionRequest): AttemptView['request'] {
  return { kind: request.kind, ...(actionOf(request.kind).view?.(request, payloadOf) ?? request) };
}

function answerView(outcome: Outcome): AttemptView['answer'] {
  switch (outcome.kind) {
    case 'answered': {
      const { kind, status, headers, body, cut } = outcome;
      return { kind, status, headers, body: cut ? body : payloadOf(body), cut };
    }
    case 'done':
      return { kind: 'done', output: outcome.output === undefined ? undefined : payloadOf(outcome.output) };
    case 'error':
      return { kind: 'error', code: outcome.code, message: outcome.message, retryable: outcome.retryable };
    default:
      return outcome;
  }
}
