import { randomUUID } from 'node:crypto';
import type { Tx } from '../../transaction.js';
import { insertInto, type Convert } from './format-1.js';

export interface AlarmRow {
  id: string;
  workspace: string;
  generation: number;
  due_at: number;
  created_at: number;
  armed_at: number;
  listens: boolean;
  kind: string | null;
  workflow: string | null;
  subject: string | null;
}

const PAGE_TIMERS = 1000;
const SPLIT_AHEAD_MS = 60_000;

export async function insertAlarms(tx: Tx, alarms: readonly AlarmRow[]): Promise<void> {
  await insertInto(
    tx,
    'resolver.timers',
    `id text, workspace text, generation bigint, due_at bigint, created_at bigint, armed_at bigint, listens boolean, kind text,
     workflow text, subject text`,
    alarms.map((a) => [
      a.id,
      a.workspace,
      a.generation,
      a.due_at,
      a.created_at,
      a.armed_at,
      a.listens,
      a.kind,
      a.workflow,
      a.subject,
    ]),
  );
}

/** In coarse pages, which the timer service splits as their first timers come near. */
export async function insertTimers(tx: Tx, alarms: readonly AlarmRow[]): Promise<void> {
  const timers = alarms
    .filter(({ id }) => !id.endsWith('~attempt'))
    .sort((a, b) => a.due_at - b.due_at)
    .map(({ workspace, id, generation, due_at, listens }) => ({
      workspace,
      id,
      generation,
      dueAt: due_at,
      listens: listens || undefined,
    }));
  const pages: unknown[][] = [];
  for (const workspace of new Set(timers.map((timer) => timer.workspace))) {
    for (const own = timers.filter((timer) => timer.workspace === workspace); own[0];) {
      const [wakesAt, page] = [own[0].dueAt - SPLIT_AHEAD_MS, own.splice(0, PAGE_TIMERS)];
      const id = randomUUID();
      pages.push([wakesAt, id, page.length, parseInt(id.slice(0, 2), 16) % 64, true, workspace, JSON.stringify(page)]);
    }
  }
  await insertInto(
    tx,
    'timer.pages',
    'wakes_at bigint, id uuid, count int, shard smallint, coarse boolean, workspace text, timers text',
    pages,
  );
}

/** Ticks and jobs. The alarms of runs go with their runs. */
export const convertOtherAlarms: Convert = async (tx) => {
  const alarms = await tx.query<AlarmRow>(`select * from v1_resolver.alarms where id like '%~tick' or id like '%~job'`);
  await insertAlarms(tx, alarms);
  await insertTimers(tx, alarms);
  return undefined;
};
