export type { ClaimKind } from './server/claim.js';
export { Database, type DatabaseOptions } from './database.js';
export { DatabaseRefusal, isTransient, outageIn, TransientError } from './errors.js';
export { IN_INDEX_ORDER, statement, type Statement } from './statement.js';
export { type Queryable, type TransactionOptions, type Tx, writeRows } from './transaction.js';
export { asOfMigrations, MIGRATION_NAMES } from './rebuild.js';
export { SCHEMAS } from './schemas.js';
export { isLockBusy, lingerers, WAIT_BRIEFLY } from './table-locks.js';
export { checkDatabase } from './check.js';
