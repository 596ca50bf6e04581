// The reading of a source's topic is noted on the source's own row, so that it begins and ends with the source.
import { statement, type Queryable } from '@morrow/database';
import type { SourceTopic } from '../messages/batch.js';

export interface Fault {
  fault: string | null;
  /** It cannot be read at all, so nothing waits for it. */
  refused: boolean;
}

const LIST = statement(
  'source-topics.list',
  `select workspace, name as source, topic, since, refused, placed from catalog.sources
   where workspace = coalesce($1, workspace) and topic is not null`,
);

/** The partition -1 says that the group has been placed, so one replica does it, once. */
const PLACE = `
  with placed as (insert into messaging.positions values ($1, -1, 0) on conflict do nothing returning topic),
  noted as (update catalog.sources set placed = true where (workspace, name, since) = ($4, $5, $6))
  insert into messaging.positions as old select topic, partition, position
  from placed, unnest($2::int[], $3::bigint[]) as given (partition, position)
  on conflict (topic, partition) do update set position = greatest(old.position, excluded.position)`;

export const listSourceTopics = (
  db: Queryable,
  only?: string,
): Promise<(Omit<SourceTopic, 'from'> & { refused: boolean; placed: boolean })[]> => db.query(LIST, [only]);

export async function updateSourceTopic(db: Queryable, source: SourceTopic, { fault, refused }: Fault): Promise<void> {
  await db.query(
    `update catalog.sources set fault = $4, refused = $5
     where (workspace, name, since) = ($1, $2, $3) and (fault, refused) is distinct from ($4, $5)`,
    [source.workspace, source.source, source.since, fault, refused],
  );
}

export async function isPlaced(db: Queryable, group: string): Promise<boolean> {
  return (await db.query('select from messaging.positions where topic = $1 and partition = -1', [group])).length > 0;
}

export async function place(
  db: Queryable,
  source: SourceTopic,
  group: string,
  starts: readonly { partition: number; offset: number }[],
): Promise<void> {
  const columns = [starts.map(({ partition }) => partition), starts.map(({ offset }) => offset)];
  await db.query(PLACE, [group, ...columns, source.workspace, source.source, source.since]);
}

/** With `wholly` the group must be placed again. Without, it reads whatever its topic will have. */
export async function forgetPositions(db: Queryable, group: string, wholly = false): Promise<void> {
  await db.query('delete from messaging.positions where topic = $1 and (partition >= 0 or $2)', [group, wholly]);
}
