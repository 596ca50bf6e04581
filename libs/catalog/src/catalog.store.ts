import { statement, type Queryable } from '@morrow/database';
import type { Pause } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import type { Role } from './access.js';
import type { SealedSecret } from './delivery.js';
import { pausesOf } from './pauses.store.js';

export interface WorkspaceChange {
  name: string;
  settings: string;
  vars: string;
  changed_at: Instant;
  kafka_topics: string[];
  mail_senders: string[];
  events_per_second: number | null;
  waiting_runs: number | null;
  signing_secret: string;
  previous_signing_secret: string | null;
  previous_signs_until: Instant | null;
  keys: { hash: string; role: Role; id: string; name: string }[];
  secrets: (SealedSecret & { name: string })[];
  sources: { name: string; document: string; since: Instant }[];
  pauses: Pause[] | null;
}

export interface WorkflowChange {
  workspace: string;
  name: string;
  /** Null unless it is published, and then the instants mean nothing. */
  document: string | null;
  version: number;
  published_at: Instant;
  first_version: number;
  first_published_at: Instant;
  enabled: boolean;
  enabled_at: Instant;
  disabled_steps: string[];
  listens_for: string;
}

export interface Changes {
  revision: number;
  workspaces: WorkspaceChange[];
  workflows: WorkflowChange[];
}

const REVISION = statement('catalog.revision', 'select revision from catalog.head');

/** The row lock lasts until the commit, so revisions become visible in order and changes never interleave. */
const NEXT_REVISION = statement(
  'catalog.next-revision',
  'update catalog.head set revision = revision + 1 returning revision',
);

/** One statement, so that all of it is of one moment. */
const CHANGES = statement(
  'catalog.changes',
  `select revision,
     (select coalesce(json_agg(changed), '[]') from (
        select w.*,
          (select coalesce(json_agg(json_build_object('hash', hash, 'role', role, 'id', id, 'name', name)), '[]')
           from catalog.keys where workspace = w.name) as keys,
          (select coalesce(json_agg(s), '[]') from catalog.secrets s where workspace = w.name) as secrets,
          (select coalesce(json_agg(json_build_object('name', name, 'document', document, 'since', since)), '[]')
           from catalog.sources where workspace = w.name) as sources,
          (${pausesOf('w.name')}) as pauses
        from catalog.workspaces w where w.revision > $1) changed) as workspaces,
     (select coalesce(json_agg(changed), '[]') from (
        select f.workspace, f.name, v.document, f.version, f.published_at, first_version, first_published_at,
          enabled, enabled_at, disabled_steps, listens_for
        from catalog.workflows f
        left join catalog.versions v
          on (v.workspace, v.name, v.version) = (f.workspace, f.name, f.version) and f.version >= f.first_version
        where f.revision > $1) changed) as workflows
   from catalog.head`,
);

const DOCUMENT = statement(
  'catalog.document',
  'select document from catalog.versions where workspace = $1 and name = $2 and version = $3',
);

function head<Row>([row]: Row[]): Row {
  if (!row) throw new Error('The table catalog.head has lost its row.');
  return row;
}

export async function readRevision(db: Queryable): Promise<number> {
  return head(await db.query<{ revision: number }>(REVISION)).revision;
}

export async function takeNextRevision(tx: Queryable): Promise<number> {
  return head(await tx.query<{ revision: number }>(NEXT_REVISION)).revision;
}

export async function readChanges(db: Queryable, afterRevision: number): Promise<Changes> {
  return head(await db.query<Changes>(CHANGES, [afterRevision]));
}

export async function readDocument(db: Queryable, workspace: string, name: string, version: number): Promise<string> {
  const [row] = await db.query<{ document: string }>(DOCUMENT, [workspace, name, version]);
  if (!row) throw new Error(`The workflow "${name}" of the workspace "${workspace}" has no version ${version}.`);
  return row.document;
}
