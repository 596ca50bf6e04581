// Nothing here imports Nest, not even a type. Morrow installs a Nest of its own, which an import would find, and the
// application's may be another version, with other classes.
export { Morrow } from '@morrow/client';
export { MorrowGuard, type MorrowGuardOptions } from './morrow.guard.js';
export { MorrowModule, type MorrowAsyncOptions, type MorrowOptions } from './morrow.module.js';
