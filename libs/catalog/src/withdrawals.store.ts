import { type Queryable, statement } from '@morrow/database';
import type { Instant } from '@morrow/time';

export interface Withdrawal {
  workspace: string;
  run: string;
  /** The step's key. */
  step: string;
}

const INSERT = statement(
  'catalog.withdraw',
  `insert into catalog.withdrawals (workspace, run, step, at)
   select *, $4::bigint from unnest($1::text[], $2::uuid[], $3::text[]) order by 2, 3
   on conflict do nothing`,
);

/**
 * Forbids every attempt of these steps that has not begun. It is a row written in the cancel's own transaction,
 * because a message could be overtaken by the attempt that it is meant to stop.
 */
export async function withdraw(tx: Queryable, withdrawals: readonly Withdrawal[], now: Instant): Promise<void> {
  if (withdrawals.length === 0) return;
  await tx.query(INSERT, [
    withdrawals.map(({ workspace }) => workspace),
    withdrawals.map(({ run }) => run),
    withdrawals.map(({ step }) => step),
    now,
  ]);
}
