import { sqlMigration } from './sql.migration.js';

export const catalogMigration = sqlMigration(
  'Catalog',
  1,
  `create schema catalog;

   create table catalog.head (
     one boolean primary key default true check (one),
     revision bigint not null
   );
   insert into catalog.head (revision) values (0);

   create table catalog.workspaces (
     name text collate "C" primary key,
     settings text not null,
     vars text not null,
     created_at bigint not null,
     changed_at bigint not null,
     kafka_topics text[] not null,
     mail_senders text[] not null,
     signing_secret text not null,
     previous_signing_secret text,
     previous_signs_until bigint,
     revision bigint not null
   );

   create table catalog.workflows (
     workspace text collate "C" not null references catalog.workspaces,
     name text collate "C" not null,
     draft_source text,
     draft_document text,
     saved_at bigint not null,
     version integer not null,
     published_at bigint,
     first_version integer not null,
     first_published_at bigint,
     enabled boolean not null,
     enabled_at bigint not null,
     disabled_steps text[] not null,
     listens_for text not null,
     revision bigint not null,
     primary key (workspace, name)
   );
   -- Serves the reload of what changed since a revision.
   create index on catalog.workflows (revision);

   create table catalog.versions (
     workspace text collate "C" not null,
     name text collate "C" not null,
     version integer not null,
     source text not null,
     document text not null,
     published_at bigint not null,
     primary key (workspace, name, version),
     foreign key (workspace, name) references catalog.workflows
   );

   create table catalog.keys (
     workspace text collate "C" not null references catalog.workspaces,
     id uuid not null,
     name text not null,
     role text not null,
     hash text not null,
     prefix text not null,
     created_at bigint not null,
     primary key (workspace, id)
   );

   create table catalog.secrets (
     workspace text collate "C" not null references catalog.workspaces,
     name text collate "C" not null,
     sealed text not null,
     hosts text[] not null,
     saved_at bigint not null,
     primary key (workspace, name)
   );

   create table catalog.withdrawals (
     workspace text not null,
     run uuid not null,
     step text not null,
     at bigint not null,
     primary key (run, step)
   );
   -- Serves the removal of old rows.
   create index on catalog.withdrawals (at);

   -- What a run will do when its wait ends. The executor takes the row, or else the resolver deletes it first.
   create table catalog.passes (
     run uuid primary key,
     id uuid not null,
     taken_at bigint,
     alarm text collate "C" not null,
     rehearsal text not null
   ) with (
     -- Room to take every row within its page, and no compression of an ordinary one.
     fillfactor = 50, toast_tuple_target = 4000,
     autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000, vacuum_truncate = false
   );`,
);
