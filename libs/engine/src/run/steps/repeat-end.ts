import type { Note } from '@morrow/contracts';
import type { RunStep } from '../run-edit.js';
import { keepOutput } from '../scope.js';
import { endStep, haltStep } from './step-end.js';

export function keepRounds(repeat: RunStep): void {
  const { begun: rounds = 0, met = false } = repeat.seen?.repeat ?? {};
  keepOutput(repeat, () => JSON.stringify({ rounds, met }));
}

/** Ends a repeat that has no further round to come. */
export function endRepeat(repeat: RunStep, note?: Note, met = false): void {
  const progress = repeat.state.repeat;
  if (progress) progress.met ??= met;
  // Only those of a first round that never came are still open.
  if (note) for (const child of repeat.children) haltStep(child, { status: 'skipped', note });
  keepRounds(repeat);
  endStep(repeat, progress?.errors ? 'completed_with_errors' : progress?.cancelled ? 'cancelled' : 'completed', note);
}
