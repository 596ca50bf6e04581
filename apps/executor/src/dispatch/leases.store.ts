import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

const INSERT = statement('executor.insert-lease', `insert into executor.leases (ends_at) values ($1) returning id`);

export async function insertLease(db: Queryable, endsAt: Instant): Promise<number | undefined> {
  return (await db.query<{ id: number }>(INSERT, [endsAt]))[0]?.id;
}

const EXTEND = statement('executor.extend-lease', `update executor.leases set ends_at = $2 where id = $1 returning id`);

/** Undefined when another executor has declared it ended. */
export async function extendLease(db: Queryable, id: number, endsAt: Instant): Promise<number | undefined> {
  return (await db.query<{ id: number }>(EXTEND, [id, endsAt]))[0]?.id;
}

const DELETE = statement('executor.delete-lease', `delete from executor.leases where id = $1`);

export async function deleteLease(db: Queryable, id: number): Promise<void> {
  await db.query(DELETE, [id]);
}

const DELETE_ENDED = statement('executor.delete-ended-leases', `delete from executor.leases where ends_at < $1`);

export async function deleteEndedLeases(db: Queryable, now: Instant): Promise<void> {
  await db.query(DELETE_ENDED, [now]);
}
