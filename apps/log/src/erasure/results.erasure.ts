// The executor keeps each result in case the resolver asks for it again, which it does only for a run that it still has. No
// result names a subject, so all of those go whose runs have left; the next erasure finds that much less to read.
import type { AttemptResult } from '@morrow/contracts';
import type { Database, Queryable } from '@morrow/database';

const AT_ONCE = { rows: 200, bytes: 1024 * 1024 };

interface Row {
  batch: string;
  id: number;
  results: string;
}

const READ = `
  select batch, id, results from (
    select *, sum(octet_length(results)) over (order by batch, id) - octet_length(results) as before
    from (select * from executor.results where (batch, id) > ($1, $2) and batch < $3 order by batch, id limit ${AT_ONCE.rows}) page) sized
  where before < ${AT_ONCE.bytes} order by batch, id`;

const REWRITE = `
  with given as (select * from unnest($1::uuid[], $2::bigint[], $3::text[]) u (batch, id, results)),
  emptied as (delete from executor.results r using given where (r.batch, r.id, '[]') = (given.batch, given.id, given.results))
  update executor.results r set results = given.results from given
  where (r.batch, r.id) = (given.batch, given.id) and given.results <> '[]'`;

/** Of the batches that there are now, a page at a time. */
export async function* forgetSettledResults(database: Database, newestBatch: string): AsyncGenerator<void> {
  for (
    let after: Omit<Row, 'results'> | undefined = { batch: '00000000-0000-0000-0000-000000000000', id: 0 };
    after;
    yield
  ) {
    const rows: Row[] = await database.query<Row>(READ, [after.batch, after.id, newestBatch]);
    const lists = rows.map(({ results }) => JSON.parse(results) as AttemptResult[]);
    const runs = [...new Set(lists.flat().map(({ run }) => run))];
    const stored = await database.query<{ id: string }>('select id from resolver.runs where id = any($1::uuid[])', [
      runs,
    ]);
    const open = new Set(stored.map(({ id }) => id));
    const changed = rows.flatMap((row, index) => {
      const kept = lists[index]?.filter(({ run }) => open.has(run)) ?? [];
      return kept.length === lists[index]?.length ? [] : { ...row, results: JSON.stringify(kept) };
    });
    const columns = (['batch', 'id', 'results'] as const).map((name) => changed.map((row) => row[name]));
    if (changed.length > 0) await database.transaction((tx) => tx.query(REWRITE, columns), { keyed: true });
    after = rows.at(-1);
  }
}

/** A claim has the requests of all its attempts until the last of them has ended. Only those of `among` are looked for. */
export async function claimsLeft(db: Queryable, among?: readonly string[]): Promise<string[]> {
  const sql = `select id from (select lease || '/' || number as id from executor.claims) claims where $1::text[] is null or id = any($1)`;
  return (await db.query<{ id: string }>(sql, [among])).map(({ id }) => id);
}
