export type * from './api.generated.js';
export { Morrow, type Replayed } from './client.js';
export { MorrowError, ProblemError, SendError, UnreachableError } from './errors.js';
export { parseJson, stringifyJson } from './json.js';
export type { Repaired } from './repairs.js';
export type { AnswerOf, Arguments, BodyOf, InputOf, ItemOf, PagedRoute, QueryOf, Route, Routes } from './route.js';
export type { ClientOptions, Tagged } from './transport.js';
export type { Waits, WaitSelection } from './waits.js';
export { verifyWebhook, type Webhook, WebhookError } from './webhook.js';
