export type { ClaimKind } from './claim.js';
export { Database, type DatabaseOptions } from './database.js';
export { DatabaseRefusal, isTransient, TransientError } from './errors.js';
export { statement, type Statement } from './statement.js';
export type { Queryable, TransactionOptions, Tx } from './transaction.js';
export { asOfMigrations, MIGRATION_NAMES, SCHEMAS } from './rebuild.js';
