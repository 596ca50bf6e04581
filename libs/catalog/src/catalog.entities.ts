import type { ListenedFor } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { EntitySchema } from 'typeorm';
import type { Role } from './access.js';
import type { SecretKind } from './delivery.js';

// Users' documents are JSON in `text` columns: `jsonb` would refuse NUL and round long integers.

export interface WorkspaceRow {
  name: string;
  settings: string;
  vars: string;
  createdAt: Instant;
  changedAt: Instant;
  kafkaTopics: string[];
  mailSenders: string[];
  eventsPerSecond: number | null;
  waitingRuns: number | null;
  signingSecret: string;
  previousSigningSecret: string | null;
  previousSignsUntil: Instant | null;
  /** Of the last change to this row, or to the workspace's keys, secrets or sources. */
  revision: number;
}

/** The row outlives deletion, so that numbering goes on. A workflow is published when `version >= firstVersion`. */
export interface WorkflowRow {
  workspace: string;
  name: string;
  /** The text as last saved; null once the workflow is deleted. */
  draftSource: string | null;
  draftDocument: string | null;
  savedAt: Instant;
  version: number;
  publishedAt: Instant | null;
  firstVersion: number;
  firstPublishedAt: Instant | null;
  enabled: boolean;
  enabledAt: Instant;
  /** It is off only because its file is gone, so publishing it switches it on. */
  pruned: boolean;
  disabledSteps: string[];
  listensFor: ListenedFor[];
  revision: number;
}

export interface VersionRow {
  workspace: string;
  name: string;
  version: number;
  source: string;
  document: string;
  publishedAt: Instant;
}

export interface KeyRow {
  id: string;
  workspace: string;
  name: string;
  role: Role;
  hash: string;
  /** The key's first characters, by which a person can tell it from others. */
  prefix: string;
  createdAt: Instant;
}

export interface SecretRow {
  workspace: string;
  name: string;
  kind: SecretKind;
  sealed: string;
  hosts: string[];
  savedAt: Instant;
}

export interface SourceRow {
  workspace: string;
  name: string;
  /** As its author wrote it. */
  text: string;
  document: string;
  savedAt: Instant;
  topic: string | null;
  /** When it began to read that topic. */
  since: Instant;
  fault: string | null;
  refused: boolean;
  placed: boolean;
}

const primary = { type: 'text', primary: true } as const;
const text = { type: 'text' } as const;

export const WorkspaceEntity = new EntitySchema<WorkspaceRow>({
  name: 'catalog.workspace',
  schema: 'catalog',
  tableName: 'workspaces',
  columns: {
    name: primary,
    settings: text,
    vars: text,
    createdAt: { name: 'created_at', type: 'bigint' },
    changedAt: { name: 'changed_at', type: 'bigint' },
    kafkaTopics: { name: 'kafka_topics', type: 'text', array: true },
    mailSenders: { name: 'mail_senders', type: 'text', array: true },
    eventsPerSecond: { name: 'events_per_second', type: 'int', nullable: true },
    waitingRuns: { name: 'waiting_runs', type: 'int', nullable: true },
    signingSecret: { name: 'signing_secret', type: 'text' },
    previousSigningSecret: { name: 'previous_signing_secret', type: 'text', nullable: true },
    previousSignsUntil: { name: 'previous_signs_until', type: 'bigint', nullable: true },
    revision: { type: 'bigint' },
  },
});

export const WorkflowEntity = new EntitySchema<WorkflowRow>({
  name: 'catalog.workflow',
  schema: 'catalog',
  tableName: 'workflows',
  columns: {
    workspace: primary,
    name: primary,
    draftSource: { name: 'draft_source', type: 'text', nullable: true },
    draftDocument: { name: 'draft_document', type: 'text', nullable: true },
    savedAt: { name: 'saved_at', type: 'bigint' },
    version: { type: 'integer' },
    publishedAt: { name: 'published_at', type: 'bigint', nullable: true },
    firstVersion: { name: 'first_version', type: 'integer' },
    firstPublishedAt: { name: 'first_published_at', type: 'bigint', nullable: true },
    enabled: { type: 'boolean' },
    enabledAt: { name: 'enabled_at', type: 'bigint' },
    pruned: { type: 'boolean' },
    disabledSteps: { name: 'disabled_steps', type: 'text', array: true },
    listensFor: { name: 'listens_for', type: 'simple-json' },
    revision: { type: 'bigint' },
  },
});

export const VersionEntity = new EntitySchema<VersionRow>({
  name: 'catalog.version',
  schema: 'catalog',
  tableName: 'versions',
  columns: {
    workspace: primary,
    name: primary,
    version: { type: 'integer', primary: true },
    source: text,
    document: text,
    publishedAt: { name: 'published_at', type: 'bigint' },
  },
});

export const KeyEntity = new EntitySchema<KeyRow>({
  name: 'catalog.key',
  schema: 'catalog',
  tableName: 'keys',
  columns: {
    workspace: primary,
    id: { type: 'uuid', primary: true },
    name: text,
    role: text,
    hash: text,
    prefix: text,
    createdAt: { name: 'created_at', type: 'bigint' },
  },
});

export const SecretEntity = new EntitySchema<SecretRow>({
  name: 'catalog.secret',
  schema: 'catalog',
  tableName: 'secrets',
  columns: {
    workspace: primary,
    name: primary,
    kind: text,
    sealed: text,
    hosts: { type: 'text', array: true },
    savedAt: { name: 'saved_at', type: 'bigint' },
  },
});

export const SourceEntity = new EntitySchema<SourceRow>({
  name: 'catalog.source',
  schema: 'catalog',
  tableName: 'sources',
  columns: {
    workspace: primary,
    name: primary,
    text,
    document: text,
    savedAt: { name: 'saved_at', type: 'bigint' },
    topic: { type: 'text', nullable: true },
    since: { type: 'bigint' },
    fault: { type: 'text', nullable: true },
    refused: { type: 'boolean' },
    placed: { type: 'boolean' },
  },
});

export const catalogEntities = [WorkspaceEntity, WorkflowEntity, VersionEntity, KeyEntity, SecretEntity, SourceEntity];
