import { sqlMigration } from './sql.migration.js';

export const pausesMigration = sqlMigration(
  'Pauses',
  11,
  `
  -- A row stays after its end, until all that the pause held has gone.
  create table catalog.pauses (
    id uuid primary key,
    created_at bigint not null,
    ends_at bigint,
    per_second double precision,
    workspace text collate "C" not null references catalog.workspaces,
    workflow text collate "C",
    step text collate "C",
    endpoint text collate "C",
    reason text);
  create index on catalog.pauses (workspace, id);

  -- Null for what a pause holds, which is listed as a wait and never falls due.
  alter table resolver.timers alter listens drop not null;
  `,
);
