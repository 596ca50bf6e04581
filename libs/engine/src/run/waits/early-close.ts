import { LIMITS } from '@morrow/contracts';
import { describeDuration, formatInstant } from '@morrow/time';
import type { Collected, Wait } from '../../state/run.js';
import type { RunStep } from '../run-edit.js';

const SOONER = 'It closes sooner';

/** To follow "when". */
export function whyEarly({ step: { body } }: RunStep, { by }: NonNullable<Collected['early']>): string {
  if (by === 'size') return `the next event would take it past ${LIMITS.collectedBytes / 1024} KiB`;
  const quiet = by === 'quiet' && body.kind === 'collect' && body.quiet;
  return quiet ? `no event has come for ${describeDuration(quiet)}` : 'it is full';
}

/** A collection's wait, ended by its timing or sooner. One whose instant was set in another way keeps that. */
export function closingEarly(runStep: RunStep): Wait | undefined {
  const { wait, collect } = runStep.state;
  if (wait?.slot === undefined) return wait;
  const explanation = wait.explanation.filter((line) => !line.startsWith(SOONER));
  const early = collect?.early;
  if (!early || early.at >= wait.slot) return { ...wait, dueAt: wait.slot, explanation };
  explanation.push(`${SOONER}, at ${formatInstant(early.at)}, when ${whyEarly(runStep, early)}.`);
  return { ...wait, dueAt: early.at, explanation };
}
