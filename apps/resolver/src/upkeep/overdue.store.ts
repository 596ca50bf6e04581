import { isId, type Timer } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import { addressOf } from '@morrow/engine';
import type { Instant } from '@morrow/time';

export type Position = Pick<Timer, 'dueAt' | 'id'>;
export const START: Position = { dueAt: -1, id: '' };
export const PAGE = 500;

const NO_RUN = '00000000-0000-0000-0000-000000000000';
const WANTED = 'listens = $1 and due_at <= $2 and (shard is null or shard = any($3::smallint[]))';

const DUE = statement(
  'resolver.due',
  `select workspace, id, generation, due_at as "dueAt" from (
     (select workspace, runs.id || timer as id, generation, due_at from resolver.runs
      where ${WANTED} and workspace = $8 and (due_at, runs.id) >= ($6, $5) and (due_at, runs.id || timer) > ($6, $4)
      order by due_at, runs.id limit $7)
     union all
     (select workspace, id, generation, due_at from resolver.timers
      where ${WANTED} and workspace = $8 and (due_at, id) > ($6, $4) order by due_at, id limit $7)
   ) timers order by due_at, id limit $7`,
);

export interface TimerSearch {
  workspace: string;
  /** Those that listen and belong to these shards or to none. Without it, those that do not listen. */
  listeningIn?: readonly number[];
  by: Instant;
  after?: Position;
  limit?: number;
}

/** Oldest first. */
export function dueTimers(
  db: Queryable,
  { workspace, listeningIn, by, after = START, limit = PAGE }: TimerSearch,
): Promise<Timer[]> {
  const { owner } = addressOf(after.id);
  const params = [listeningIn !== undefined, by, listeningIn ?? [], after.id, isId(owner) ? owner : NO_RUN];
  return db.query(DUE, [...params, after.dueAt, limit, workspace]);
}

/** Ordered, so that it is one probe of the index. */
const firstIn = (table: string): string =>
  `(select due_at from resolver.${table} where ${WANTED} and workspace = name order by due_at limit 1)`;

export const WORKSPACES_DUE = statement(
  'resolver.workspaces-due',
  `select name from catalog.workspaces where coalesce(${firstIn('runs')}, ${firstIn('timers')}) is not null`,
);

/** Those that have any such timer. */
export async function workspacesDue(
  db: Queryable,
  { listeningIn, by }: Pick<TimerSearch, 'listeningIn' | 'by'>,
): Promise<string[]> {
  const rows = await db.query<{ name: string }>(WORKSPACES_DUE, [listeningIn !== undefined, by, listeningIn ?? []]);
  return rows.map(({ name }) => name);
}

/** A wait that was set for an instant already past is late only since it was set. */
const oldestIn = (table: string): string => `
  select since from unnest(array[false, true]) as wanted, catalog.workspaces, lateral (
    select greatest(due_at, armed_at) as since from resolver.${table}
    where listens = wanted and workspace = name and due_at <= $1 and kind is not null order by due_at limit 1) oldest`;

export const OVERDUE_SINCE = statement(
  'resolver.overdue-since',
  `select min(since) as since from (${oldestIn('runs')} union all ${oldestIn('timers')}) oldest`,
);

export async function overdueSince(db: Queryable, now: Instant): Promise<Instant | undefined> {
  const [row] = await db.query<{ since: Instant | null }>(OVERDUE_SINCE, [now]);
  return row?.since ?? undefined;
}
