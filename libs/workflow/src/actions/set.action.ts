import { LIMITS } from '@morrow/contracts';
import { parseJson, type JsonObject } from '@morrow/json';
import { z } from 'zod';
import { jsonObjectSchema } from '../document/fields.js';
import { listed, short } from '../document/words.js';
import type { Effect, LocalAction } from './action.js';
import { withinEventLimits } from './emit.action.js';

export const set: LocalAction<JsonObject, Effect & { kind: 'set' }> = {
  title: 'Set attributes',
  hint: 'Remember something about the subject',
  blank: {},
  schema: jsonObjectSchema.describe("Merges attributes into the run's subject"),
  compile(location, document) {
    const attributes = location.compile.json(location, document);
    return (scope) => ({
      kind: 'set',
      attributes: withinEventLimits(attributes(scope), 'The subject', LIMITS.subjectBytes),
    });
  },
  sentence: (attributes) => `set ${short(listed(Object.keys(attributes), 'and')) || 'nothing'} on the subject`,
  simulated: ({ attributes }) => parseJson(attributes),
  logged: { attributes: z.unknown() },
  view: ({ attributes }, payloadOf) => ({ attributes: payloadOf(attributes) }),
  callsOut: false,
  effect: (request) => request,
};
