import { addressOf } from '@morrow/engine';
import { formatInstant } from '@morrow/time';
import type { WaitView } from './wait.schema.js';
import type { WaitRow } from './waits.store.js';

export function waitView({ dueAt, reason, ...wait }: WaitRow): WaitView {
  const { owner: run, step = '' } = addressOf(wait.id);
  const [id = '', ...indexes] = step.split('.');
  return {
    ...wait,
    reason: reason ?? undefined,
    run,
    step: id,
    index: indexes.map(Number).at(-1),
    dueAt: formatInstant(dueAt),
  };
}
