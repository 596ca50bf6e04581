import { sqlMigration } from './sql.migration.js';

export const sourcesMigration = sqlMigration(
  'Sources',
  8,
  `
  alter table catalog.secrets add kind text not null default 'value';

  -- A source with a topic has read it since an instant. Its readers note there why they cannot.
  create table catalog.sources (
    workspace text collate "C" not null references catalog.workspaces,
    name text collate "C" not null,
    text text not null,
    document text not null,
    saved_at bigint not null,
    topic text,
    since bigint not null,
    fault text,
    refused boolean not null default false,
    -- Where it begins has been settled, on this Kafka or on one before an import.
    placed boolean not null default false,
    primary key (workspace, name));

  alter table log.dead_letters add source text collate "C", add sequence bigint;
  create index on log.dead_letters (workspace, source, at, sequence, id) where document is not null and source is not null;

  -- The last few of each source.
  create table log.deliveries (
    workspace text collate "C" not null,
    source text collate "C" not null,
    id uuid not null,
    at bigint not null,
    refused boolean not null,
    document text not null,
    primary key (workspace, source, id));
  `,
);
