export { Registry, RegistryAway } from './formats/registry.js';
export type { SourceInput } from './input.js';
export { type Outcome, Source } from './source.js';
export type { HookRequest, Reply } from './webhooks/scheme.js';
