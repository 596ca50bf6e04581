import { sqlMigration } from './sql.migration.js';

export const erasuresMigration = sqlMigration(
  'Erasures',
  13,
  `
  -- The latest erasure of each subject, by the digest of its id. The id itself is here only until it is done.
  create table log.erasures (
    through bigint not null,
    done_at bigint,
    taken_until bigint not null default 0,
    runs bigint not null default 0,
    events bigint not null default 0,
    dead_letters bigint not null default 0,
    workspace text collate "C" not null,
    digest text collate "C" not null,
    subject text collate "C",
    kept_runs text[] not null default '{}',
    kept_letters text[] not null default '{}',
    primary key (workspace, digest));
  create index on log.erasures (through) where done_at is null;
  `,
);
