import type { DeadLetter } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';

export function park(db: Queryable, { id, at, reason, payload }: DeadLetter): Promise<unknown> {
  return db.query(`insert into messaging.parked values ($1, $2, $3, $4) on conflict do nothing`, [
    id,
    at,
    reason,
    Buffer.from(payload, 'base64'),
  ]);
}
