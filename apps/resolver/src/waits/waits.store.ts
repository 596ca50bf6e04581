import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';
import type { WaitFilter, WaitView } from './wait.schema.js';

export interface WaitRow extends Pick<WaitView, 'id' | 'kind' | 'workflow' | 'step' | 'subject'> {
  dueAt: Instant;
}

export interface WaitSearch extends WaitFilter {
  workspace: string;
  after?: readonly [dueAt: Instant, id: string];
  createdBy?: Instant;
  armedBy?: Instant;
}

export const HOUR_MS = 3_600_000;
export const MOST_COUNTED = 1_000_000;

/** A wait has ended once its pass is taken, though its alarm stays until the resolver hears of that. */
export const NOT_PERFORMED = `case when kind is null or due_at > (select (extract(epoch from now()) * 1000)::bigint) then true
  else not exists (select from catalog.passes
                   where run = left(alarms.id, 36)::uuid and alarm = alarms.id and taken_at is not null offset 0) end`;

/** Only the given filters are written out, so that each gets its own index. */
function searchSql(search: WaitSearch, columns: string, limit: number): [sql: string, params: unknown[]] {
  const params: unknown[] = [];
  const conditions = ['kind is not null', NOT_PERFORMED];
  const where = (condition: string, ...values: unknown[]): void => {
    if (values[0] !== undefined) conditions.push(condition.replaceAll('?', () => `$${params.push(values.shift())}`));
  };
  const { run, after = [] } = search;
  where('workspace = ?', search.workspace);
  where('workflow = ?', search.workflow);
  where('step = ?', search.step);
  where('subject = ?', search.subject);
  where('id > ? and id < ?', run && `${run}.`, `${run}/`);
  where('due_at < ?', search.dueBefore);
  where('due_at > ?', search.dueAfter);
  where('(due_at, id) > (?, ?)', ...after);
  where('created_at <= ?', search.createdBy);
  where('armed_at <= ?', search.armedBy);
  // A run's waits are few: gather and sort them, rather than walk everything by time.
  const fence = run === undefined ? '' : ' offset 0';
  const found = `select * from resolver.alarms where ${conditions.join(' and ')}${fence}`;
  return [`select ${columns} from (${found}) found order by due_at, id limit ${limit}`, params];
}

export function findWaits(db: Queryable, search: WaitSearch, limit: number): Promise<WaitRow[]> {
  return db.query(...searchSql(search, 'id, kind, workflow, step, subject, due_at as "dueAt"', limit));
}

export interface WaitCount {
  /** Whole hours after `from`: -1 for overdue, and `hours` for all later. */
  hour: number;
  step: string | null;
  count: number;
}

export function countWaits(
  db: Queryable,
  search: WaitSearch,
  span: { overdueAt: Instant; from: Instant; hours: number },
): Promise<WaitCount[]> {
  const [soonest, params] = searchSql(
    search,
    `due_at, ${search.workflow === undefined ? 'null' : 'step'} as step`,
    MOST_COUNTED,
  );
  const [overdueAt, from, hours] = [span.overdueAt, span.from, span.hours].map(
    (value) => `$${params.push(value)}::bigint`,
  );
  return db.query(
    `select case when due_at < ${overdueAt} then -1 else least((due_at - ${from}) / ${HOUR_MS}, ${hours}) end as hour, step, count(*)
     from (${soonest}) soonest group by 1, 2`,
    params,
  );
}
