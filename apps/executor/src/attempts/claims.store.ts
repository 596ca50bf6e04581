import { statement, type Queryable, type Tx } from '@morrow/database';
import type { Claim } from './attempt.js';

const INSERT = statement(
  'executor.insert-claim',
  `insert into executor.claims (lease, number, open, attempts) values ($1, $2, array(select generate_series(0, $3 - 1)), $4)`,
);

/** `bodies` are the attempts as JSON text. */
export const insertClaim = (tx: Queryable, claim: Claim, bodies: readonly string[]): Promise<unknown> =>
  tx.query(INSERT, [claim.lease, claim.number, bodies.length, `[${bodies.join()}]`]);

const LOCK = statement(
  'executor.lock-claims',
  `select n, c.open from unnest($1::int[], $2::int[]) with ordinality u (lease, number, n),
   lateral (select open from executor.claims where (lease, number) = (u.lease, u.number) for update) c`,
);

const SAVE = statement(
  'executor.save-claims',
  `with given as (select * from unnest($1::int[], $2::int[], $3::text[]) u (lease, number, open)),
   emptied as (
     delete from executor.claims c using given where (c.lease, c.number, '{}') = (given.lease, given.number, given.open))
   update executor.claims c set open = given.open::int[] from given
   where (c.lease, c.number) = (given.lease, given.number) and given.open <> '{}'`,
);

/** Takes attempts out of their claims, and answers with those that were still in them. At most once in a transaction. */
export async function release<T extends { claim?: Claim; position?: number }>(
  tx: Tx,
  leaving: readonly T[],
): Promise<Set<T>> {
  const claims = [...new Set(leaving.flatMap(({ claim }) => claim ?? []))];
  if (claims.length === 0) return new Set();
  const keys = [claims.map(({ lease }) => lease), claims.map(({ number }) => number)];
  const rows = await tx.query<{ n: number; open: number[] }>(LOCK, keys);
  const open = new Map(rows.map(({ n, open }) => [claims[n - 1], new Set<number | undefined>(open)]));
  const released = new Set(leaving.filter(({ claim, position }) => open.get(claim)?.delete(position)));
  tx.beforeCommit(() => tx.query(SAVE, [...keys, claims.map((claim) => `{${[...(open.get(claim) ?? [])].join()}}`)]));
  return released;
}
