import { VersionEntity, WorkflowEntity, type Change, type VersionRow, type WorkflowRow } from '@morrow/catalog';
import type { Queryable, Tx } from '@morrow/database';
import { Problem, type State } from '@morrow/service';
import { IsNull, Not } from 'typeorm';
import { demandRoom } from '../capacity.js';

export type WorkflowId = Pick<WorkflowRow, 'workspace' | 'name'>;

/** The row of a workflow that is not deleted. */
export type SavedWorkflow = WorkflowRow & { draftSource: string; draftDocument: string };

export const isPublished = (row: WorkflowRow): boolean => row.version >= row.firstVersion;

export const isSaved = (row: WorkflowRow | null): row is SavedWorkflow => typeof row?.draftSource === 'string';

export const stateOf = (row: WorkflowRow): State => [
  row.draftSource ?? '',
  row.version,
  row.firstVersion,
  row.enabled,
  row.pruned,
  ...row.disabledSteps,
];

export async function findWorkflow(tx: Tx, { workspace, name }: WorkflowId): Promise<SavedWorkflow> {
  const row = await tx.manager.findOneBy(WorkflowEntity, { workspace, name });
  if (!isSaved(row)) throw new Problem(404, 'not_found', `There is no workflow "${name}".`);
  return row;
}

/** What a name starts with, and returns to when its workflow is deleted. Only the count of versions is kept. */
export const blankRow = ({ workspace, name }: WorkflowId, version: number, { now, revision }: Change): WorkflowRow => ({
  workspace,
  name,
  draftSource: null,
  draftDocument: null,
  savedAt: now,
  version,
  publishedAt: null,
  firstVersion: version + 1,
  firstPublishedAt: null,
  enabled: true,
  enabledAt: now,
  pruned: false,
  disabledSteps: [],
  listensFor: [],
  revision,
});

export async function findOrStartWorkflow(change: Change, id: WorkflowId): Promise<WorkflowRow> {
  const { manager } = change.tx;
  const row = await manager.findOneBy(WorkflowEntity, id);
  if (isSaved(row)) return row;
  demandRoom(
    'workflows',
    await manager.countBy(WorkflowEntity, { workspace: id.workspace, draftSource: Not(IsNull()) }),
  );
  return blankRow(id, row?.version ?? 0, change);
}

export async function writeWorkflow(tx: Tx, row: WorkflowRow): Promise<void> {
  await tx.manager.upsert(WorkflowEntity, row, ['workspace', 'name']);
}

/** Versions from before a deletion belong to another workflow that had the name. */
export async function findVersion(tx: Tx, row: WorkflowRow, version: number): Promise<VersionRow | null> {
  if (version < row.firstVersion || version > row.version) return null;
  return tx.manager.findOneBy(VersionEntity, { workspace: row.workspace, name: row.name, version });
}

export interface SummaryRow extends Pick<WorkflowRow, 'name' | 'enabled' | 'savedAt' | 'publishedAt'> {
  /** Null, as is the document, until it is published. */
  version: number | null;
  draftDocument: string;
  document: string | null;
}

export function listWorkflows(db: Queryable, workspace: string, after: string, limit: number): Promise<SummaryRow[]> {
  return db.query<SummaryRow>(
    `select f.name, enabled, saved_at as "savedAt", v.published_at as "publishedAt", v.version,
       draft_document as "draftDocument", v.document
     from catalog.workflows f
     left join catalog.versions v
       on (v.workspace, v.name, v.version) = (f.workspace, f.name, f.version) and f.version >= f.first_version
     where f.workspace = $1 and f.name > $2 and draft_source is not null
     order by f.name limit $3`,
    [workspace, after, limit],
  );
}

/** The published workflows that may have a schedule. One too many does no harm, so the text is searched unparsed. */
export async function scheduledNames(db: Queryable, workspace: string): Promise<string[]> {
  const rows = await db.query<{ name: string }>(
    `select name from catalog.workflows f join catalog.versions using (workspace, name, version)
     where workspace = $1 and version >= f.first_version and strpos(document, '"schedule":') > 0`,
    [workspace],
  );
  return rows.map(({ name }) => name);
}

/** The newest documents of a workflow that may have a step with this id. */
export async function documentsNaming(db: Queryable, row: WorkflowRow, step: string): Promise<string[]> {
  const rows = await db.query<{ document: string }>(
    `select document from catalog.versions
     where workspace = $1 and name = $2 and version >= $3 and strpos(document, $4) > 0
     order by version desc limit 20`,
    [row.workspace, row.name, row.firstVersion, `"id":${JSON.stringify(step)}`],
  );
  return rows.map(({ document }) => document);
}
