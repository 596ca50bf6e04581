import type { Timer } from '@morrow/contracts';
import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { NOT_PERFORMED } from '../waits/waits.store.js';

export type Position = Pick<Timer, 'dueAt' | 'id'>;
export const START: Position = { dueAt: -1, id: '' };
export const PAGE = 500;

const SELECT = 'select workspace, id, generation, due_at as "dueAt" from resolver.alarms';
const PAGE_AFTER = `due_at <= $1 and (due_at, id) > ($2, $3) order by due_at, id limit ${PAGE}`;

const LISTENING = statement('resolver.listening', `${SELECT} where listens and ${PAGE_AFTER}`);
const OVERDUE = statement('resolver.overdue', `${SELECT} where workspace = $4 and not listens and ${PAGE_AFTER}`);

export const listeningAlarms = (db: Queryable, by: Instant, after: Position): Promise<Timer[]> =>
  db.query(LISTENING, [by, after.dueAt, after.id]);

export const overdueAlarms = (db: Queryable, workspace: string, by: Instant, after: Position): Promise<Timer[]> =>
  db.query(OVERDUE, [by, after.dueAt, after.id, workspace]);

/** One index probe for each workspace. A wait that was set for an instant already past is late only since it was set. */
export const OVERDUE_SINCE = statement(
  'resolver.overdue-since',
  `select min(since) as since from unnest($1::text[]) as name, lateral (
     select greatest(due_at, armed_at) as since from resolver.alarms
     where workspace = name and due_at <= $2 and kind is not null and ${NOT_PERFORMED} order by due_at limit 1
   ) as oldest`,
);

export async function overdueSince(db: Queryable, workspaces: string[], now: Instant): Promise<Instant | undefined> {
  const [row] = await db.query<{ since: Instant | null }>(OVERDUE_SINCE, [workspaces, now]);
  return row?.since ?? undefined;
}
