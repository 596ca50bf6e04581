import type { Simulation } from '@morrow/client';
import { asPlayed } from '../trials/rounds.js';

type SimulatedStep = Simulation['runs'][number]['steps'][number];

export interface WaitOutcome extends Pick<SimulatedStep, 'explanation' | 'notes'> {
  kind: 'ends' | 'skipped' | 'refused';
  at?: string;
  /** Its instant has passed by the time that the run gets to it. */
  isLate?: boolean;
}

/** What became of a step's wait in a simulation. Undefined if no run got as far as reading it. */
export function waitOutcome(simulation: Simulation | undefined, id: string): WaitOutcome | undefined {
  const [run] = simulation?.runs.slice(0, 1).map(asPlayed) ?? [];
  const step = run?.steps.find((other) => other.id === id);
  if (!run || !step) return undefined;
  const { status, dueAt, endedAt, explanation, notes } = step;
  if (status === 'failed') return { kind: 'refused', notes };
  if (!explanation) return undefined;
  if (status !== 'completed' && endedAt) return { kind: 'skipped', at: dueAt, explanation, notes };
  const at = endedAt ?? dueAt;
  return { kind: 'ends', at, explanation, notes, isLate: !!at && !!dueAt && at > dueAt && at > run.startedAt };
}
