import { type Queryable, statement } from '@morrow/database';

/** The one read outside the catalog: a redirect is answered before the resolver has seen its event. */
const ATTRIBUTES = statement(
  'ingest.subject',
  'select attributes from resolver.subjects where workspace = $1 and id = $2',
);

export async function readSubject(db: Queryable, workspace: string, id: string): Promise<string | undefined> {
  const [row] = await db.query<{ attributes: string }>(ATTRIBUTES, [workspace, id]);
  return row?.attributes;
}
