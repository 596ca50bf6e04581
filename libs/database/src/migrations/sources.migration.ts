import { sqlMigration } from './sql.migration.js';

export const sourcesMigration = sqlMigration(
  'Sources',
  8,
  `
  alter table catalog.secrets add kind text not null default 'value';
  `,
);
