import type { DeadLetter } from '@morrow/contracts';
import { statement, type Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

/** A letter that is set aside anew replaces the old one, and a redelivered one changes nothing. */
const PUT = statement(
  'log.put-dead-letters',
  `insert into log.dead_letters as old (id, workspace, at, document, payload, source, sequence)
   select distinct on (id, workspace) *
   from unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::bytea[], $6::text[], $7::bigint[])
     u (id, workspace, at, document, payload, source, sequence)
   order by id, workspace, at desc
   on conflict (id, workspace) do update set at = excluded.at, document = excluded.document, payload = excluded.payload
   where old.at < excluded.at`,
);

const LIST = statement(
  'log.list-dead-letters',
  `select id, at from log.dead_letters
   where workspace = $1 and document is not null and (at, id) < ($2::bigint, $3::text)
   order by at desc, id desc limit $4`,
);

const LIST_OF_SOURCE = statement(
  'log.list-dead-letters-of-source',
  `select id, at, sequence from log.dead_letters
   where workspace = $1 and source = $2 and document is not null and (at, sequence, id) > ($3::bigint, $4::bigint, $5::text)
   order by at, sequence, id limit $6`,
);

const RESTATE = statement(
  'log.restate-dead-letter',
  `update log.dead_letters set document = $4 where id = $1 and workspace || '' = $2 and at + 0 = $3 and document is not null`,
);

const FIND = statement(
  'log.find-dead-letter',
  `select id, at, document, payload from log.dead_letters where id = $1 and workspace || '' = $2 and document is not null`,
);

const REMOVE = statement(
  'log.remove-dead-letter',
  `update log.dead_letters set document = null, payload = null where id = $1 and workspace || '' = $2 and at + 0 = $3 and document is not null
   returning 1`,
);

type Details = Pick<DeadLetter, 'topic' | 'reason' | 'key' | 'headers' | 'origin'>;

export interface StoredLetter extends Details {
  id: string;
  at: Instant;
  payload: Buffer;
}

export type Position = Pick<StoredLetter, 'id' | 'at'> & { sequence?: number };

type Row = Omit<StoredLetter, keyof Details> & { document: string };

const fromRow = ({ document, ...row }: Row): StoredLetter => ({ ...row, ...(JSON.parse(document) as Details) });

const documentOf = ({ topic, reason, key, headers, origin }: Details): string =>
  JSON.stringify({ topic, reason, key, headers, origin });

export async function putLetters(db: Queryable, letters: readonly DeadLetter[]): Promise<void> {
  await db.query(PUT, [
    letters.map((letter) => letter.id),
    letters.map((letter) => letter.workspace),
    letters.map((letter) => letter.at),
    letters.map(documentOf),
    letters.map((letter) => Buffer.from(letter.payload, 'base64')),
    letters.map((letter) => letter.origin?.source),
    letters.map((letter) => letter.origin?.sequence),
  ]);
}

/** Newest first. */
export function listLetters(
  db: Queryable,
  workspace: string,
  before: Position | undefined,
  limit: number,
): Promise<Position[]> {
  const { at, id } = before ?? { at: Number.MAX_SAFE_INTEGER, id: '' };
  return db.query(LIST, [workspace, at, id, limit]);
}

/** Oldest first. */
export function listLettersOf(
  db: Queryable,
  { workspace, source }: { workspace: string; source: string },
  after: Position | undefined,
  limit: number,
): Promise<Position[]> {
  return db.query(LIST_OF_SOURCE, [workspace, source, after?.at ?? 0, after?.sequence ?? 0, after?.id ?? '', limit]);
}

/** For one that has failed again, and keeps its place. */
export async function restateLetter(db: Queryable, workspace: string, letter: StoredLetter): Promise<void> {
  await db.query(RESTATE, [letter.id, workspace, letter.at, documentOf(letter)]);
}

export async function findLetter(db: Queryable, workspace: string, id: string): Promise<StoredLetter | undefined> {
  return (await db.query<Row>(FIND, [id, workspace])).map(fromRow)[0];
}

/** Answers false, and leaves the letter, if it has been removed or set aside anew since it was read. */
export async function removeLetter(db: Queryable, workspace: string, { id, at }: StoredLetter): Promise<boolean> {
  return (await db.query(REMOVE, [id, workspace, at])).length > 0;
}
