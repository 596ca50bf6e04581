import type { StepStatus } from '@morrow/contracts';
import type { Tx } from '@morrow/database';
import type { z } from 'zod';
import type { RunFilter } from '../history/history.js';
import type { HistoryReader } from '../history/history.reader.js';
import { readSteps, type LoggedStep } from '../history/steps.store.js';
import { positionOf, runPositionSchema, stepPositionOf, stepPositionSchema } from '../runs/cursors.js';

export type ActionFilter = Omit<RunFilter, 'status' | 'action' | 'through'> & { status?: StepStatus };

/** A page begins in this run, after a step or at the first. */
export const actionPositionSchema = runPositionSchema.extend({ after: stepPositionSchema.optional() });

export type ActionPosition = z.output<typeof actionPositionSchema>;

export const positionAfter = ({ history, step }: LoggedStep): ActionPosition => ({
  ...positionOf(history),
  after: stepPositionOf(step),
});

/** Actions are read through their runs: the newest run first, and each run's in document order. */
export async function listActions(
  tx: Tx,
  reader: HistoryReader,
  { status, ...filter }: ActionFilter,
  from: ActionPosition | undefined,
  limit: number,
): Promise<{ actions: LoggedStep[]; next?: ActionPosition }> {
  const actions: LoggedStep[] = [];
  // Besides the page's runs: the cursor's, which may have no more, and one to show that the list goes on.
  const histories = await reader.list(tx, { ...filter, action: status ?? 'any', through: from }, limit + 3);
  const unread = histories.splice(limit + 2)[0];
  for (const history of histories) {
    const after = history.run.id === from?.id ? from.after : undefined;
    actions.push(...(await readSteps(tx, history, { actionsOnly: true, status, after }, limit + 1 - actions.length)));
    const last = actions[limit - 1];
    if (last && actions.length > limit) return { actions: actions.slice(0, limit), next: positionAfter(last) };
  }
  return { actions, next: unread && positionOf(unread) };
}
