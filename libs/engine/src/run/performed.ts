import type { AttemptRecord, Timer } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Alarm } from '../state/alarm.js';
import type { Run } from '../state/run.js';
import type { Turn } from './turn.js';

/** All that a rehearsed turn changed. It is stored as JSON until an executor has acted on it. */
export interface Script {
  run: Run;
  /** The key of the step whose wait ended, and when that was due. */
  woken: string;
  dueAt: Instant;
  reported: string[];
  attempts: AttemptRecord[];
  armed: Alarm[];
  disarmed: Timer[];
}

/** Brings a turn that was opened on the script's run to where the rehearsed one ended. Its attempt is already out. */
export function followScript(turn: Turn, script: Script, takenAt: Instant): void {
  const { draft } = turn.decision;
  for (const timer of script.disarmed) draft.disarm(timer);
  for (const alarm of script.armed) draft.arm(alarm);
  for (const key of script.reported) turn.place(key)?.report(false);
  turn.attempts.push(...script.attempts);
  const wait = turn.place(script.woken)?.state.wait;
  if (wait) wait.latenessMs = takenAt - script.dueAt;
}
