import type { AttemptRecord, Timer } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Alarm } from './alarm.js';
import type { Run } from './run.js';

/** All that a rehearsed turn changed. It is stored as JSON, and counts only if an executor acts on it. */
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

export interface Performed {
  script: Script;
  takenAt: Instant;
}
