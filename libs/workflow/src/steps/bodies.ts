import { stringifyJson, type Json } from '@morrow/json';
import { z } from 'zod';
import type { BodyKind } from '../compiled.js';
import { jsonSchema, text } from '../document/fields.js';
import { short } from '../document/words.js';
import type { BodyDefinition, KeyedBody } from './body.js';
import { repeat } from './repeat.body.js';
import { waitFor } from './wait-for.body.js';

const delay: BodyDefinition<unknown> = {
  title: 'Delay',
  hint: 'Pause the steps after it',
  blank: { delay: '1 minute' },
  compile: () => ({ kind: 'none' }),
};

const later: BodyDefinition<unknown> = {
  title: 'Later block',
  hint: 'Its steps wait while the rest goes on',
  blank: { later: '1 minute', steps: [] },
  holdsSteps: true,
  compile: (location, _, parts) => ({ kind: 'block', steps: parts.steps(location) }),
};

const block: BodyDefinition<unknown> = {
  ...later,
  title: 'Filter',
  hint: 'Run steps only if a condition holds',
  blank: { steps: [] },
  sentence: (_, steps) => (steps === 1 ? 'run 1 step' : `run ${steps} steps`),
};

const loop: KeyedBody<string | Json[]> = {
  title: 'Loop',
  hint: 'Run steps for each item of a list',
  blank: { loop: '', steps: [] },
  schema: z.union([text, z.array(jsonSchema)]).describe('A CEL list: "steps" run once for each item'),
  holdsSteps: true,
  compile: (location, list, parts) => ({
    kind: 'loop',
    items: parts.items(location.at('loop'), list),
    steps: parts.steps(location.seeing('item', 'index')),
  }),
  sentence: (list) => `repeat for each item of ${short(typeof list === 'string' ? list : stringifyJson(list))}`,
};

const stop: KeyedBody<true> = {
  title: 'Stop',
  hint: 'End the run without an error',
  blank: { stop: true },
  schema: z.literal(true).describe('Ends the run without error'),
  compile: () => ({ kind: 'stop' }),
  sentence: () => 'stop the run',
};

/** Those with a key and a schema of their own. Stored documents have their keys in this order, so a new one goes last. */
export const KEYED_BODIES = { loop, stop, waitFor, repeat };

export const BODIES: Record<BodyKind, BodyDefinition<unknown>> = { block, later, ...KEYED_BODIES, delay };
