import { newId } from '@morrow/contracts';
import { statement, type Tx } from '@morrow/database';
import { stringifyJson } from '@morrow/json';
import { formatInstant } from '@morrow/time';
import type { Principal } from './access.js';

const RECORD = statement(
  'catalog.audit',
  `insert into catalog.audit as old (at, id, workspace, action, key_id, key_name, target, filter, details, count)
   values (floor(extract(epoch from clock_timestamp()) * 1000), $1, $2, $3, $4, $5, $6, $7, $8, $9)
   on conflict (id) do update set count = old.count + excluded.count`,
);

/** Nothing here may hold the value of a secret, a key or a variable. */
export interface Done {
  /** By default, the parameters in the route's path. */
  target?: string;
  /** Which things were asked for, without a cursor. */
  filter?: object;
  /** How many things this transaction changed. With 0, nothing is recorded. */
  count?: number;
  details?: object;
  /** By default, the route's. */
  action?: string;
  /** By default, the caller's. */
  workspace?: string;
}

/** A filter with the named instants as people write them. */
export const withInstants = <Filter extends object>(filter: Filter, ...names: (keyof Filter)[]): object =>
  Object.fromEntries(
    Object.entries(filter).map(([name, value]: [string, unknown]) => [
      name,
      typeof value === 'number' && names.includes(name as keyof Filter) ? formatInstant(value) : value,
    ]),
  );

/** For pages of work that may go on after the request, which has recorded its entry by then. */
export async function addToAuditCount(tx: Tx, id: string, count: number): Promise<void> {
  await tx.query('update catalog.audit set count = coalesce(count, 0) + $2 where id = $1', [id, count]);
}

interface HandedOver {
  caller: Principal;
  action: string;
  target?: string;
  id: string;
  done: Done;
}

const textOf = (value: object | undefined): string | undefined => value && stringifyJson(value);

/** The entry of one request in the audit trail. */
export class Audit {
  constructor(
    private readonly caller: Principal,
    private readonly action: string,
    private readonly target?: string,
    readonly id = newId(Date.now()),
  ) {}

  /** Records a change that was made for a request of another process. */
  static recordHandedOver(tx: Tx, text: string, count: number): Promise<void> {
    const { caller, action, target, id, done } = JSON.parse(text) as HandedOver;
    return new Audit(caller, action, target, id).record(tx, { ...done, count });
  }

  /** The entry as text, for whoever will make the change. */
  handOver(done: Done): string {
    const { caller, action, target, id } = this;
    return JSON.stringify({ caller, action, target, id, done } satisfies HandedOver);
  }

  /** Belongs in the transaction of the change. A request that takes several records in each, and the counts add up. */
  async record(tx: Tx, done: Done = {}): Promise<void> {
    const { key } = this.caller;
    const { workspace = this.caller.workspace, target = this.target, filter, details, count } = done;
    if (count === 0) return;
    await tx.query(RECORD, [
      this.id,
      workspace,
      done.action ?? this.action,
      key.id,
      key.name,
      target,
      textOf(filter),
      textOf(details),
      count,
    ]);
  }
}
