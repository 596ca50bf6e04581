export * from './access.js';
export * from './audit.js';
export type { SavedSource } from './catalog-state.js';
export * from './catalog.entities.js';
export * from './catalog.js';
export * from './counts.store.js';
export * from './delivery.js';
export * from './vault.js';
export * from './withdrawals.store.js';
