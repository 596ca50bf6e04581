import { addressOf } from '@morrow/engine';
import { formatInstant } from '@morrow/time';
import type { WaitView } from './wait.schema.js';
import type { WaitRow } from './waits.store.js';

/** The id of the step whose wait this is. */
export const stepOf = (wait: string): string => addressOf(wait).step?.split('.')[0] ?? '';

export function waitView({ dueAt, reason, ...wait }: WaitRow): WaitView {
  const { owner: run, step = '' } = addressOf(wait.id);
  const [, ...indexes] = step.split('.');
  return {
    ...wait,
    reason: reason ?? undefined,
    run,
    step: stepOf(wait.id),
    index: indexes.map(Number).at(-1),
    dueAt: formatInstant(dueAt),
  };
}
