import { sqlMigration } from './sql.migration.js';

export const roundsMigration = sqlMigration(
  'Rounds',
  14,
  `
  -- Set for a step of a repeat's round, which retention removes even while its run goes on.
  alter table log.steps add round_ended_at bigint;
  create index on log.steps (round_ended_at) where round_ended_at is not null;
  `,
);
