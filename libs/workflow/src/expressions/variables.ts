import type { Json } from '@morrow/json';
import { formatInstant } from '@morrow/time';
import type { Scope } from './expression.js';

const DAY_MS = 86_400_000;

export const VARIABLES = {
  event: (scope) => scope.event,
  events: (scope) => scope.events,
  subject: (scope) => scope.subject,
  vars: (scope) => scope.vars,
  steps: (scope) => scope.steps,
  run: (scope) => scope.run,
  item: (scope) => scope.item,
  index: (scope) => scope.index,
  incoming: (scope) => scope.incoming,
  body: (scope) => scope.input?.body,
  headers: (scope) => scope.input?.headers,
  query: (scope) => scope.input?.query,
  key: (scope) => scope.input?.key,
  timestamp: (scope) => scope.input?.timestamp,
  now: (scope) => formatInstant(scope.now),
  current_unix_timestamp: (scope) => Math.floor(scope.now / 1000),
  currentdate_unix_timestamp: (scope) => (Math.floor(scope.now / DAY_MS) * DAY_MS) / 1000,
} satisfies Record<string, (scope: Scope) => Json | undefined>;

export type Variable = keyof typeof VARIABLES;

export const isVariable = (name: string): name is Variable => Object.hasOwn(VARIABLES, name);

/** Those that every kind of document has. */
export const COMMON: readonly Variable[] = ['vars', 'now', 'current_unix_timestamp', 'currentdate_unix_timestamp'];

/** The variables that exist only in some places, and where. */
export const LOCALS = {
  steps: 'in steps and in the "if" of cancelOn',
  events: 'in the steps of a workflow that has "collect"',
  item: 'in the steps of a loop, and in a source that has "each"',
  index: 'in the steps of a loop, in a repeat, and in a source that has "each"',
  incoming: 'in the "if" of cancelOn and waitFor',
} as const;

export type LocalVariable = keyof typeof LOCALS;

export const OF_WORKFLOWS = ['event', 'subject', 'run', ...Object.keys(LOCALS), ...COMMON] as readonly Variable[];
