import { groupBy } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import { addressOf, HELD_SLOT, pauseLine } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import type { WaitFilter, WaitView } from './wait.schema.js';

export interface WaitRow extends Pick<WaitView, 'id' | 'kind' | 'workflow' | 'subject'> {
  reason: Exclude<WaitView['reason'], undefined> | null;
  pause?: string;
  dueAt: Instant;
}

export interface WaitSearch extends WaitFilter {
  workspace: string;
  after?: readonly [dueAt: Instant, id: string];
  createdBy?: Instant;
  armedBy?: Instant;
  withoutHeld?: boolean;
  /** Only those that wait for a lock. */
  atLock?: boolean;
}

/** Counts that are not kept, but made from the rows, stop here. */
export const MOST_COUNTED = 50_000;

const NOW = '(extract(epoch from clock_timestamp()) * 1000)::bigint';
const CLOCK_SLACK_MS = 1000;

const stepIn = (timer: string): string => `split_part(split_part(${timer}, '~', 1), '.', 2)`;

/**
 * A wait is the timer in its run's row, a timer with a row of its own, or an attempt in a queue. Each has an index by
 * workflow, step, `due_at` and `run`, and that order is the order of their ids.
 */
const HOMES = {
  runs: `select workspace, workflow, ${stepIn('timer')} as step, subject, due_at, id as run, id || timer as id, kind,
                null as reason, created_at, armed_at from resolver.runs where kind is not null`,
  timers: `select workspace, workflow, ${stepIn('id')} as step, subject, due_at, id as run, id, kind, null as reason,
                  created_at, armed_at from resolver.timers where kind is not null`,
  held: `select a.workspace, a.workflow, split_part(step, '.', 1) as step, r.subject, a.due_at, run,
                run || '.' || step || '~${HELD_SLOT}' || number as id, 'held' as kind,
                case when throttle is null then 'endpoint' else 'throttle' end as reason, a.due_at as created_at, a.due_at as armed_at
         from executor.attempts a left join resolver.runs r on r.id = run
         where not exists (select from catalog.withdrawals w where (w.run, w.step) = (a.run, a.step))`,
};
type Home = keyof typeof HOMES;
const COLUMNS = 'id, kind, reason, workflow, step, subject, due_at';

/** The waits of one step in one home. */
interface Group {
  home: Home;
  workflow: string;
  step: string;
}

const groupsIn = (home: Home): string => `
  (with recursive groups as (
     (select workflow, step from (${HOMES[home]}) w where workspace = $1 and workflow >= $2 order by 1, 2 limit 1)
     union all
     select next.* from groups g, lateral (
       select workflow, step from (${HOMES[home]}) w
       where workspace = $1 and (workflow, step) > (g.workflow, g.step) order by 1, 2 limit 1) next
     where $2 in ('', g.workflow))
   select '${home}' as home, * from groups where $2 in ('', workflow))`;

/** One probe for each. */
const GROUPS = statement('resolver.waitGroups', (Object.keys(HOMES) as Home[]).map(groupsIn).join(' union all '));

async function groupsOf(db: Queryable, { workspace, workflow = '', step, withoutHeld }: WaitSearch): Promise<Group[]> {
  const groups = await db.query<Group>(GROUPS, [workspace, workflow]);
  return groups.filter((group) => group.step === (step ?? group.step) && !(withoutHeld && group.home === 'held'));
}

/** Only the given filters are written out, so that each gets its own index. */
class Search {
  readonly params: unknown[] = [];

  constructor(private readonly search: WaitSearch) {}

  /** Walks through each group in time. */
  soonest(groups: readonly Group[], limit: number | 'all'): string {
    const parts = [...groupBy(groups, ({ home }) => home)].map(([home, own]) => {
      const [workflows, steps] = [own.map(({ workflow }) => workflow), own.map(({ step }) => step)];
      const where = [`workspace = ${this.bind(this.search.workspace)}`, '(workflow, step) = (g.workflow, g.step)'];
      return `select '${home}' as home, w.* from unnest(${this.bind(workflows)}::text[], ${this.bind(steps)}::text[]) g (workflow, step),
        lateral (select ${COLUMNS} from (${HOMES[home]}) w where ${[...where, ...this.conditions(home)].join(' and ')}
                 ${limit === 'all' ? 'offset 0' : `order by due_at, run${home === 'held' ? ', id' : ''} limit ${limit}`}) w`;
    });
    return parts.join(' union all ');
  }

  /** For a run or a subject, which has few. */
  gathered(): string {
    const { workspace, workflow, step, withoutHeld } = this.search;
    const homes: Home[] = withoutHeld ? ['runs', 'timers'] : ['runs', 'timers', 'held'];
    // A planner with no statistics could take the workflow's index for the narrower.
    const where = [`workspace || '' = ${this.bind(workspace)}`];
    if (workflow !== undefined) where.push(`workflow = ${this.bind(workflow)}`);
    if (step !== undefined) where.push(`step = ${this.bind(step)}`);
    const found = (home: Home): string =>
      `(select ${COLUMNS} from (${HOMES[home]}) w where ${[...where, ...this.conditions(home)].join(' and ')} offset 0)`;
    return homes.map(found).join(' union all ');
  }

  private bind(value: unknown): string {
    return `$${this.params.push(value)}`;
  }

  private conditions(home: Home): string[] {
    const { subject, run, pause, atLock, withoutHeld, dueBefore, dueAfter, after, createdBy, armedBy } = this.search;
    const conditions: string[] = [];
    const where = (condition: string, ...values: unknown[]): void => {
      if (values[0] !== undefined) conditions.push(condition.replaceAll('?', () => this.bind(values.shift())));
    };
    where('subject = ?', subject);
    if (home === 'timers') where('id > ? and id < ?', run && `${run}.`, `${run}/`);
    else where('run = ?', run);
    where('kind = ?', pause && pauseLine(pause));
    if (atLock) conditions.push(`kind = 'lock'`);
    // Only what has fallen due is held, so the search need not go through the waits that lie ahead.
    if (pause ?? atLock) conditions.push(`due_at < (select ${NOW} + ${CLOCK_SLACK_MS})`);
    if (withoutHeld) conditions.push(`kind <> 'lock' and kind not like '${pauseLine('%')}'`);
    where('due_at < ?', dueBefore);
    where('due_at > ?', dueAfter);
    where('(due_at, run) >= (?, ?)', after?.[0], after && addressOf(after[1]).owner);
    where('(due_at, id) > (?, ?)', ...(after ?? []));
    where('created_at <= ?', createdBy);
    where('armed_at <= ?', armedBy);
    return conditions;
  }
}

function select<Row>(db: Queryable, filter: WaitSearch, sql: (search: Search) => string): Promise<Row[]> {
  const search = new Search(filter);
  return db.query(sql(search), search.params);
}

/** What the resolver holds is stored with the reason as its kind: `lock`, or the name of the pause's line. */
function withReason(row: WaitRow): WaitRow {
  const [reason, pause] = row.kind.split('/');
  return reason === 'pause' || reason === 'lock' ? { ...row, kind: 'held', reason, pause } : row;
}

export const findWaits = async (db: Queryable, filter: WaitSearch, limit: number): Promise<WaitRow[]> =>
  (await findRows(db, filter, limit)).map(withReason);

async function findRows(db: Queryable, filter: WaitSearch, limit: number): Promise<WaitRow[]> {
  const first = (found: string, columns = 'id, kind, reason, workflow, subject, due_at as "dueAt"'): string =>
    `select ${columns} from (${found}) w order by due_at, id limit ${limit}`;
  if ((filter.run ?? filter.subject) !== undefined) return select(db, filter, (search) => first(search.gathered()));
  const all = await groupsOf(db, filter);
  // The soonest waits are among those of the groups whose first waits are the soonest.
  const groups =
    all.length > limit
      ? await select<Group>(db, filter, (search) => first(search.soonest(all, 1), 'home, workflow, step'))
      : all;
  return groups.length === 0 ? [] : select(db, filter, (search) => first(search.soonest(groups, limit)));
}

/** By step, up to `MOST_COUNTED` in all: the attempts that an executor holds, or else the waits that are not held. */
export async function countWaits(
  db: Queryable,
  filter: WaitSearch,
  isHeld: boolean,
): Promise<{ step: string; count: number }[]> {
  const groups = (await groupsOf(db, filter)).filter(({ home }) => (home === 'held') === isHeld);
  const some = (search: Search): string =>
    `select step from (${search.soonest(groups, MOST_COUNTED)}) w limit ${MOST_COUNTED}`;
  return groups.length === 0
    ? []
    : select(
        db,
        { ...filter, withoutHeld: !isHeld },
        (search) => `select step, count(*) from (${some(search)}) w group by 1`,
      );
}

/** Every wait that a search finds, however many. */
export async function countBySteps(
  db: Queryable,
  filter: WaitSearch,
): Promise<{ workflow: string; step: string; count: number }[]> {
  const groups = (filter.run ?? filter.subject) === undefined ? await groupsOf(db, filter) : undefined;
  if (groups?.length === 0) return [];
  return select(db, filter, (search) => {
    const found = groups ? search.soonest(groups, 'all') : search.gathered();
    return `select workflow, step, count(*) from (${found}) w group by 1, 2 order by 1, 2`;
  });
}

const WORKFLOWS_OF = statement(
  'resolver.workflowsOf',
  'select id, workflow from resolver.runs where id = any($1::uuid[])',
);

export async function workflowsOf(db: Queryable, runs: readonly string[]): Promise<Map<string, string>> {
  const rows = await db.query<{ id: string; workflow: string }>(WORKFLOWS_OF, [runs]);
  return new Map(rows.map(({ id, workflow }) => [id, workflow]));
}
