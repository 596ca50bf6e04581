import type { Catalog } from '@morrow/catalog';
import type { Original } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import { cancelIn, LATER_WORKFLOW, readByReplay } from '@morrow/engine';
import type { Workflow } from '@morrow/workflow';
import type { History } from '../history/history.js';
import type { HistoryReader } from '../history/history.reader.js';
import { replayChain } from '../history/replay-chain.js';
import { readAttempts, readEvent, readSteps, type LoggedStep } from '../history/steps.store.js';

/** The steps outside loops, with the last outcome of those whose output is read. */
async function readResults(db: Queryable, history: History, { allSteps }: Workflow): Promise<Original['steps']> {
  const steps: Original['steps'] = [];
  for (const { id, outputIsRead } of allSteps) {
    const [logged] = await readSteps(db, history, { key: id }, 1);
    const attempts = outputIsRead ? (await readAttempts(db, history, [id])).get(id) : undefined;
    if (logged) steps.push({ id, status: logged.step.status, outcome: attempts?.at(-1)?.outcome });
  }
  return steps;
}

/** Nothing for a replay whose first run has left the log, since nobody can then tell what should hold it back. */
export async function readOriginal(
  db: Queryable,
  catalog: Catalog,
  reader: HistoryReader,
  action: LoggedStep,
): Promise<Original | undefined> {
  const { runs, first } = await replayChain(db, reader, action.history);
  // Nothing governs a call, so any of its runs will do.
  const history = first?.history ?? (action.history.run.workflow === LATER_WORKFLOW ? action.history : undefined);
  if (!history) return undefined;
  const { id: run, workflow: name, version, startedAt } = history.run;
  const [failed] = first?.key === undefined ? [action] : await readSteps(db, history, { key: first.key }, 1);
  const cancelled = cancelIn(runs.flatMap(({ run: { notes } }) => notes));
  const original: Original = { run, version, startedAt, cancelled, expiries: failed?.step.expiries };
  if (version === 0) return original;
  const workflow = await catalog.version(db, history.workspace, name, version);
  const reads = readByReplay(workflow, action.step.id);
  if (reads.has('event')) original.event = await readEvent(db, history);
  if (reads.has('steps')) original.steps = await readResults(db, history, workflow);
  return original;
}
