import type { Queryable } from '@morrow/database';
import { SCHEDULES, type ScheduleState } from '@morrow/engine';
import { readEntries } from '../deciding/snapshot.store.js';

/** In the order of the names. */
export async function readSchedules(
  db: Queryable,
  workspace: string,
  workflows: readonly string[],
): Promise<(ScheduleState | undefined)[]> {
  const states: ScheduleState[] = [];
  if (workflows.length === 0) return states;
  const keys = workflows.map((key) => ({ workspace, collection: SCHEDULES, key }));
  for (const { n, value } of await readEntries(db, keys)) states[n - 1] = JSON.parse(value) as ScheduleState;
  return states;
}
