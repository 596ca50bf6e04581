import type { Timer } from '@morrow/contracts';
import type { ArmedTimer, ChangeSet } from '@morrow/engine';
import type { RunRow } from './snapshot.store.js';

export const RUN_ID_LENGTH = 36;

/** Where a change set's timers are stored. A run's row carries one timer of its steps, and all others have rows of their own. */
export interface TimerHomes {
  /** By run, for the rows whose timer changes. */
  carried: Map<string, ArmedTimer | undefined>;
  put: ArmedTimer[];
  removed: Timer[];
}

export function timerHomes(
  { armed, disarmed, runs }: ChangeSet,
  rowOf: (run: string) => RunRow | undefined,
): TimerHomes {
  const homes: TimerHomes = { carried: new Map(), put: [], removed: [] };
  const moved = new Set<ArmedTimer>();
  for (const timer of disarmed.values()) {
    const run = timer.id.slice(0, RUN_ID_LENGTH);
    const row = rowOf(run);
    const again = armed.get(`${timer.workspace}/${timer.id}`);
    if (row?.generation === timer.generation && row.workspace === timer.workspace && run + row.timer === timer.id) {
      homes.carried.set(run, again);
    } else if (again) moved.add(again);
    else homes.removed.push(timer);
  }
  for (const timer of armed.values()) {
    const run = timer.id.slice(0, RUN_ID_LENGTH);
    const carried = homes.carried.get(run);
    if (carried === timer) continue;
    const hasRoom = homes.carried.has(run) ? !carried : !rowOf(run)?.timer;
    // A turn is armed by another run, which cannot know where the last one is.
    const isOwn = timer.id[RUN_ID_LENGTH] === '.' && !timer.id.endsWith('~turn') && runs.get(run)?.text !== undefined;
    if (hasRoom && isOwn && !moved.has(timer)) homes.carried.set(run, timer);
    else homes.put.push(timer);
  }
  return homes;
}
