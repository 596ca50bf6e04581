import { STORY_OF_RUN } from '@morrow/catalog';
import { ACTION_BITS } from '@morrow/contracts';
import { LIKE_SPILLED } from '@morrow/engine';
import { dayOf, firstIdAt } from './days.js';
import type { RunFilter } from './history.js';

type Query = [sql: string, params: unknown[]];

/** The condition of the index that serves these statuses. */
const UNUSUAL_ACTIONS = ACTION_BITS.in_progress | ACTION_BITS.skipped | ACTION_BITS.cancelled;
/** A run's end is stamped with the latest that the present can be, and its page with the earliest. */
const CLOCK_SLACK_MS = 1000;
const NEWEST_FIRST = 'order by started_at desc, id desc';

/** The start of a spilled run may be large, and is not needed. */
export const OPEN_COLUMNS = `id, workspace, event_id, state, case when state not like '${LIKE_SPILLED}' then run_start end as "runStart"`;

export const withStories = (runs: string): string => `
  select workspace, spilled, ${STORY_OF_RUN} as story
  from (${runs}) r`;

/** What both tables are filtered by: `kind` is the same for all the runs of a group, and `each` is not. */
class Conditions {
  readonly params: unknown[] = [];
  readonly kind = ['status is not null'];
  readonly each: string[] = [];
  /** A subject or an event narrows most, but fresh tables have no statistics to say so: the other indexes are hidden. */
  readonly isNarrow: boolean;

  constructor({ workspace, workflow, subject, event, status, action, from, to, endedFrom, through }: RunFilter) {
    const { kind, each } = this;
    this.isNarrow = (subject ?? event) !== undefined;
    const broad = (column: string): string => (this.isNarrow ? `${column} || ''` : column);
    each.push(`${broad('workspace')} = ${this.bind(workspace)}`);
    if (workflow !== undefined) kind.push(`${broad('workflow')} = ${this.bind(workflow)}`);
    if (status) kind.push(`status = ${this.bind(status)}`);
    if (endedFrom !== undefined) kind.push(`status not in ('waiting', 'running')`);
    if (action) kind.push(action === 'any' ? 'actions <> 0' : `actions & ${ACTION_BITS[action]} <> 0`);
    if (subject !== undefined) each.push(`subject = ${this.bind(subject)}`);
    if (event !== undefined) {
      const id = this.bind(event);
      each.push(`hashtextextended(event_id, 0) = hashtextextended(${id}::text collate "C", 0) and event_id = ${id}`);
    }
    if (from !== undefined) each.push(`started_at >= ${this.bind(from)}`);
    if (to !== undefined) each.push(`started_at < ${this.bind(to)}`);
    if (through)
      each.push(`(started_at, id) <= (${this.bind(through.startedAt)}::bigint, ${this.bind(through.id)}::uuid)`);
  }

  bind(value: unknown): string {
    return `$${this.params.push(value)}`;
  }
}

/** One index holds them in groups, and the newest runs are in the groups whose first runs are the newest. */
export function listOpen(filter: RunFilter, limit: number): Query {
  const conditions = new Conditions(filter);
  const { kind, each, params, isNarrow } = conditions;
  const newest = (where: string[], count: number): string =>
    `select id, started_at from resolver.runs where ${where.join(' and ')} ${NEWEST_FIRST} limit ${count}`;
  const inGroup = [...each, 'workflow = g.workflow and status = g.status and actions = g.actions'];
  const found = isNarrow
    ? newest([...kind, ...each], limit)
    : `select r.* from (
         select g.* from resolver.run_groups($1, ${conditions.bind(filter.workflow)}) g, lateral (${newest(inGroup, 1)}) r
         where ${kind.join(' and ')} ${NEWEST_FIRST} limit ${limit}
       ) g, lateral (${newest(inGroup, limit)}) r ${NEWEST_FIRST} limit ${limit}`;
  return [`select ${OPEN_COLUMNS} from resolver.runs where id = any(array(select id from (${found}) found))`, params];
}

/** Nothing where no run that has ended could match. */
export function listEnded(filter: RunFilter, limit: number): Query | undefined {
  const { status, action, from, endedFrom } = filter;
  if (status === 'waiting' || status === 'running') return undefined;
  // Only blocks complete with errors.
  if (action === 'pending' || action === 'delayed' || action === 'completed_with_errors') return undefined;
  const conditions = new Conditions(filter);
  const where = [...conditions.kind, ...conditions.each];
  if (action && action !== 'any' && ACTION_BITS[action] & UNUSUAL_ACTIONS)
    where.push(`actions & ${UNUSUAL_ACTIONS} <> 0`);
  // The day to spare is for a start that another clock stamped.
  if (from !== undefined) where.push(`day >= ${conditions.bind(dayOf(from) - 1)}`);
  if (endedFrom !== undefined) {
    const writtenFrom = Math.max(0, endedFrom - CLOCK_SLACK_MS);
    where.push(`day >= ${conditions.bind(dayOf(writtenFrom))}`, `page >= ${conditions.bind(firstIdAt(writtenFrom))}`);
  }
  return [
    withStories(`select * from log.runs where ${where.join(' and ')} ${NEWEST_FIRST} limit ${limit}`),
    conditions.params,
  ];
}
