import { sqlMigration } from './sql.migration.js';

export const auditMigration = sqlMigration(
  'Audit',
  10,
  `
  -- The key's name is a copy, so that it outlives the key. Filter and details are JSON.
  create table catalog.audit (
    id uuid primary key,
    at bigint not null,
    count bigint,
    workspace text collate "C" not null,
    action text collate "C" not null,
    key_id text collate "C" not null,
    key_name text collate "C" not null,
    target text,
    filter text,
    details text);
  create index on catalog.audit (workspace, at, id);
  create index on catalog.audit (at, id) where key_id = 'root';

  alter table log.clearings add audit uuid;
  alter table catalog.workflows add pruned boolean not null default false;
  `,
);
