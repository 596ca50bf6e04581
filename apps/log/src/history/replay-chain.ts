import { ACTION_REPLAYED } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import type { History } from './history.js';
import type { HistoryReader } from './history.reader.js';
import { readEvent } from './steps.store.js';

export interface ReplayChain {
  /** A run, then the one that it replays, and so on for as long as the log has them. */
  runs: History[];
  /** The run that is no replay, and for a replay, the key that the step has there. Absent once it has left the log. */
  first?: { history: History; key?: string };
}

export async function replayChain(db: Queryable, reader: HistoryReader, history: History): Promise<ReplayChain> {
  const runs = [history];
  let first: NonNullable<ReplayChain['first']> = { history };
  while (first.history.run.eventType === ACTION_REPLAYED && !first.history.run.test) {
    const event = await readEvent(db, first.history);
    const replayed = event && (JSON.parse(event.data) as { run: string; step: string });
    const earlier = replayed && (await reader.find(db, history.workspace, replayed.run));
    if (!earlier) return { runs };
    runs.push(earlier);
    first = { history: earlier, key: replayed?.step };
  }
  return { runs, first };
}
