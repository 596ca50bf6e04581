import type { Topic } from '@morrow/contracts';
import { statement, writeRows, type Queryable, type Statement } from '@morrow/database';
import { ownerOf, payloadOf, VERSION_OF, type EncodedChunk } from '../messages/chunk.js';

/** The outbox holds what has been committed and not passed on; the inbox, what has been read from Kafka and not handled. */
export type Box = 'outbox' | 'inbox';

/** The rows of a topic that one process answers for. In the inbox those are the rows of its partitions. */
export interface Holding {
  box: Box;
  topic: Topic;
  partitions?: { owned: readonly number[]; count: number };
}

export interface NewRow {
  topic: Topic;
  id: string;
  chunk: EncodedChunk;
  partition?: number;
}

export interface RowKey {
  workspace: string;
  id: string;
}

export interface StoredRow {
  id: string;
  version: number;
  payload: string;
}

export interface Backlog {
  count: number;
  bytes: number;
}

const forBoth = (name: string, sql: (table: string) => string): Record<Box, Statement> => ({
  outbox: statement(`outbox.${name}`, sql('messaging.outbox')),
  inbox: statement(`inbox.${name}`, sql('messaging.inbox')),
});

/** The rows may have come, by an import, from a topic with more partitions. */
const HELD = 'topic = $1 and ($2::int[] is null or partition % $3 = any($2::int[]))';
const paramsOf = ({ topic, partitions }: Holding): unknown[] => [topic, partitions?.owned, partitions?.count];

const INSERT = forBoth(
  'insert',
  (table) => `insert into ${table} (topic, workspace, id, version, count, partition, payload)
    select * from unnest($1::text[], $2::text[], $3::uuid[], $4::int[], $5::int[], $6::int[], $7::text[])`,
);

export async function insertRows(db: Queryable, box: Box, rows: readonly NewRow[]): Promise<void> {
  const columns = rows.map(({ topic, id, chunk, partition }) => {
    const { texts } = chunk;
    return [topic, ownerOf(chunk), id, VERSION_OF[topic], texts.length, partition, payloadOf(texts)];
  });
  await writeRows(db, INSERT[box], columns);
}

const DELETE = forBoth(
  'delete',
  (table) => `delete from ${table} where topic = $1 and workspace = $2 and id = any($3::uuid[])`,
);

export function deleteRows(
  db: Queryable,
  { box, topic }: Holding,
  workspace: string,
  ids: readonly string[],
): Promise<unknown> {
  return db.query(DELETE[box], [topic, workspace, ids]);
}

const DISCARD = statement(
  'outbox.discard',
  `with sent as (
     delete from messaging.outbox where ctid = any(array(
       select (select ctid from messaging.outbox o where (o.topic, o.workspace, o.id) = ($1, u.workspace, u.id))
       from unnest($2::text[], $3::uuid[]) u (workspace, id))))
   select set_config('synchronous_commit', 'off', true)`,
);

/** Deletes rows that Kafka has, without waiting for the disk: one that comes back is merely sent twice. */
export function discardRows(db: Queryable, topic: Topic, keys: readonly RowKey[]): Promise<unknown> {
  return db.query(DISCARD, [topic, keys.map(({ workspace }) => workspace), keys.map(({ id }) => id)]);
}

const READ = forBoth(
  'read',
  (table) => `select id, version, payload from (
     select id, version, payload, row_number() over oldest as place,
       sum(count) over oldest as messages, sum(octet_length(payload)) over oldest as bytes
     from (
       select * from ${table}
       where ${HELD} and workspace = $4 and id <= $5 and ($6 or version = $7) order by id limit 500
     ) page window oldest as (order by id)
   ) sized where place = 1 or (messages <= $8 and bytes <= $9) order by id`,
);

/** A workspace's oldest rows up to an id: as many as fit the bound, and at least one. */
export function readRows(
  db: Queryable,
  holding: Holding,
  upTo: RowKey,
  anyVersion: boolean,
  bound: Backlog,
): Promise<StoredRow[]> {
  const which = [upTo.workspace, upTo.id, anyVersion, VERSION_OF[holding.topic]];
  return db.query(READ[holding.box], [...paramsOf(holding), ...which, bound.count, bound.bytes]);
}

const OLDEST = forBoth(
  'oldest',
  (table) => `with recursive oldest as (
     (select topic, workspace, id from ${table} order by 1, 2, 3 limit 1)
     union all
     select next.* from oldest o, lateral (
       select topic, workspace, id from ${table} where (topic, workspace) > (o.topic, o.workspace) order by 1, 2, 3 limit 1) next)
   select * from oldest`,
);

/** Of each topic and workspace, for one probe each. */
export const oldestRows = (db: Queryable, box: Box): Promise<(RowKey & { topic: Topic })[]> => db.query(OLDEST[box]);

const NEWEST = forBoth(
  'newest',
  (table) => `select id from ${table} where topic = $1 and workspace = $2 and id <= $3 order by id desc limit 1`,
);

/** A workspace's newest row, or the newest up to an id. */
export async function newestId(
  db: Queryable,
  { box, topic }: Holding,
  workspace: string,
  upTo = 'f'.repeat(32),
): Promise<string | undefined> {
  return (await db.query<{ id: string }>(NEWEST[box], [topic, workspace, upTo]))[0]?.id;
}

const BACKLOGS = forBoth(
  'backlogs',
  (
    table,
  ) => `select workspace, sum(count) as count, sum(octet_length(payload)) as bytes, max(id::text collate "C") as id
    from ${table} where ${HELD} group by workspace`,
);

/** By workspace, with the id of its newest row. */
export const backlogs = (db: Queryable, holding: Holding): Promise<(Backlog & RowKey)[]> =>
  db.query(BACKLOGS[holding.box], paramsOf(holding));

/** For a database that was used with Kafka, and now is not. */
export const emptyInbox = (db: Queryable): Promise<unknown> =>
  db.query(`with read as (delete from messaging.inbox returning *) insert into messaging.outbox select * from read`);
