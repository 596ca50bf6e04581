import { isId } from '@morrow/contracts';
import type { Database, Tx } from '@morrow/database';
import type { Bus } from '@morrow/messaging';
import { Problem } from '@morrow/service';
import { madeAt } from '../history/days.js';
import type { History } from '../history/history.js';
import { type HistoryReader, inSnapshot } from '../history/history.reader.js';

const NEW_FOR_MS = 60_000;
const CATCH_UP_MS = 3000;

/** Reads from one run, or refuses with 404. A run whose id was just handed out may still be on its way, and is awaited. */
export async function withRun<T>(
  { database, bus, reader }: { database: Database; bus: Bus; reader: HistoryReader },
  workspace: string,
  id: string,
  read: (tx: Tx, history: History) => Promise<T>,
): Promise<T> {
  const look = (): Promise<{ value: T } | undefined> =>
    inSnapshot(database, async (tx) => {
      const history = await reader.find(tx, workspace, id);
      return history && { value: await read(tx, history) };
    });
  const lowered = id.toLowerCase();
  let found = isId(lowered) ? await look() : undefined;
  if (!found && isId(lowered) && Math.abs(database.now() - madeAt(id)) < NEW_FOR_MS) {
    await bus.caughtUp('commands', workspace, AbortSignal.timeout(CATCH_UP_MS));
    found = await look();
  }
  if (!found) throw new Problem(404, 'not_found', 'The log has no such run.');
  return found.value;
}
