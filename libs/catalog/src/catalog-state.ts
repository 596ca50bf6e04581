import type { ListenedFor, PublishedWorkflow, Workspace } from '@morrow/engine';
import { parseJson, type JsonObject } from '@morrow/json';
import { Source } from '@morrow/sources';
import type { Instant, TimeSettings } from '@morrow/time';
import type { SourceDocument, Workflow } from '@morrow/workflow';
import type { Principal } from './access.js';
import type { Changes, WorkflowChange, WorkspaceChange } from './catalog.store.js';
import type { Delivery } from './delivery.js';

export interface SavedSource {
  readonly source: Source;
  /** When it began to read its topic. */
  since: Instant;
}

/** The whole catalog at one revision. It is never changed, so a reader may hold it across awaits. */
export interface CatalogState {
  revision: number;
  workspaces: ReadonlyMap<string, Workspace>;
  deliveries: ReadonlyMap<string, Delivery>;
  /** By workspace, and then by name. */
  sources: ReadonlyMap<string, ReadonlyMap<string, SavedSource>>;
  /** By the hash of the key. */
  principals: ReadonlyMap<string, Principal>;
}

export const EMPTY: CatalogState = {
  revision: 0,
  workspaces: new Map(),
  deliveries: new Map(),
  sources: new Map(),
  principals: new Map(),
};

type Compile = (change: WorkflowChange, document: string) => Workflow;

/** Workspaces that did not change stay the same objects. */
export function applyChanges(base: CatalogState, changes: Changes, compile: Compile): CatalogState {
  const workspaces = new Map(base.workspaces);
  const deliveries = new Map(base.deliveries);
  const sources = new Map(base.sources);
  const reloaded = new Set(changes.workspaces.map(({ name }) => name));
  const principals = new Map([...base.principals].filter(([, { workspace }]) => !reloaded.has(workspace)));

  for (const change of changes.workspaces) {
    const { name } = change;
    workspaces.set(name, {
      name,
      settings: JSON.parse(change.settings) as TimeSettings,
      vars: parseJson(change.vars) as JsonObject,
      limits: { eventsPerSecond: change.events_per_second ?? undefined, waitingRuns: change.waiting_runs ?? undefined },
      changedAt: change.changed_at,
      workflows: workspaces.get(name)?.workflows ?? new Map(),
      pauses: change.pauses ?? undefined,
    });
    deliveries.set(name, deliveryOf(change));
    sources.set(name, new Map(change.sources.map((each) => [each.name, savedSource(each)])));
    for (const { hash, role, ...key } of change.keys) principals.set(hash, { workspace: name, role, root: false, key });
  }

  const touched = new Set(changes.workflows.map(({ workspace }) => workspace));
  for (const workspace of workspaces.values()) {
    if (!touched.has(workspace.name)) continue;
    const workflows = new Map(workspace.workflows);
    for (const change of changes.workflows) {
      if (change.workspace !== workspace.name) continue;
      if (change.document === null) workflows.delete(change.name);
      else workflows.set(change.name, publishedOf(change, compile(change, change.document)));
    }
    // In name order, so that every replica routes an event alike, whatever it loaded when.
    const sorted = new Map([...workflows].sort(([a], [b]) => (a < b ? -1 : 1)));
    workspaces.set(workspace.name, { ...workspace, workflows: sorted });
  }

  return { revision: changes.revision, workspaces, deliveries, sources, principals };
}

/** Most services never read one, so it is compiled when it is first needed. */
function savedSource({ document, since }: WorkspaceChange['sources'][number]): SavedSource {
  let compiled: Source | undefined;
  return {
    since,
    get source(): Source {
      return (compiled ??= new Source(parseJson(document) as unknown as SourceDocument));
    },
  };
}

function deliveryOf(change: WorkspaceChange): Delivery {
  const { previous_signing_secret: sealed, previous_signs_until: until } = change;
  return {
    workspace: change.name,
    signingSecrets: [{ sealed: change.signing_secret }, ...(sealed && until ? [{ sealed, until }] : [])],
    kafkaTopics: change.kafka_topics,
    mailSenders: change.mail_senders,
    secrets: new Map(change.secrets.map(({ name, kind, sealed, hosts }) => [name, { kind, sealed, hosts }])),
  };
}

function publishedOf(change: WorkflowChange, workflow: Workflow): PublishedWorkflow {
  return {
    workflow,
    version: change.version,
    publishedAt: change.published_at,
    firstVersion: change.first_version,
    firstPublishedAt: change.first_published_at,
    enabled: change.enabled,
    enabledAt: change.enabled_at,
    disabledSteps: new Set(change.disabled_steps),
    listensFor: JSON.parse(change.listens_for) as ListenedFor[],
  };
}
