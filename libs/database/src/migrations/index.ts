import { auditMigration } from './audit.migration.js';
import { catalogMigration } from './catalog.migration.js';
import { erasuresMigration } from './erasures.migration.js';
import { eventLogMigration } from './event-log.migration.js';
import { executorMigration } from './executor.migration.js';
import { kafkaTopicsMigration } from './kafka-topics.migration.js';
import { leanDataMigration } from './lean/data.migration.js';
import { leanTablesMigration } from './lean/tables.migration.js';
import { logMigration } from './log.migration.js';
import { messagingMigration } from './messaging.migration.js';
import { pausesMigration } from './pauses.migration.js';
import { resolverUpkeepMigration } from './resolver-upkeep.migration.js';
import { resolverMigration } from './resolver.migration.js';
import { roundsMigration } from './rounds.migration.js';
import { runVersionsMigration } from './run-versions.migration.js';
import { sourcesMigration } from './sources.migration.js';
import type { Migration } from './sql.migration.js';
import { timerMigration } from './timer.migration.js';
import { outboxOwnersMigration, workspacesMigration } from './workspaces.migration.js';

export const migrations: Migration[] = [
  messagingMigration,
  catalogMigration,
  executorMigration,
  timerMigration,
  logMigration,
  resolverMigration,
  resolverUpkeepMigration,
  kafkaTopicsMigration,
  leanTablesMigration,
  leanDataMigration,
  workspacesMigration,
  outboxOwnersMigration,
  sourcesMigration,
  eventLogMigration,
  auditMigration,
  pausesMigration,
  runVersionsMigration,
  erasuresMigration,
  roundsMigration,
];
