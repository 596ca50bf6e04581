import { catalogMigration } from './catalog.migration.js';
import { executorMigration } from './executor.migration.js';
import { messagingMigration } from './messaging.migration.js';
import type { Migration } from './sql.migration.js';

export const migrations: Migration[] = [messagingMigration, catalogMigration, executorMigration];
