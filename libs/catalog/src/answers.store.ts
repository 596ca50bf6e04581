// The resolver's answer to a command waits in a row for the request that sent it, whichever process has that.
import type { Repaired } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

const KEPT_MS = 600_000;

const PUT = statement(
  'resolver.put-answer',
  `insert into resolver.entries (workspace, collection, key, value, expires_at) values ($1, 'answers', $2, $3, $4)`,
);

const TAKE = statement(
  'resolver.take-answer',
  `delete from resolver.entries where workspace = $1 and collection = 'answers' and key = $2 returning value`,
);

interface Asked {
  workspace: string;
  id: string;
}

export const putAnswer = (
  db: Queryable,
  { workspace, id }: Asked,
  answer: Repaired[],
  now: Instant,
): Promise<unknown> => db.query(PUT, [workspace, id, JSON.stringify(answer), now + KEPT_MS]);

export async function takeAnswer(db: Queryable, { workspace, id }: Asked): Promise<Repaired[] | undefined> {
  const [row] = await db.query<{ value: string }>(TAKE, [workspace, id]);
  return row && (JSON.parse(row.value) as Repaired[]);
}
