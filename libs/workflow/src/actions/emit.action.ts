import { LIMITS } from '@morrow/contracts';
import { depthOf, parseJson } from '@morrow/json';
import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { jsonSchema, text } from '../document/fields.js';
import { short } from '../document/words.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import type { Effect, LocalAction } from './action.js';

const schema = z
  .strictObject({
    type: text.describe('The type of the new event'),
    subject: text.optional(),
    data: jsonSchema.optional(),
  })
  .describe('Raises an event for other workflows');

type EmitDocument = z.infer<typeof schema>;
type EmitRequest = Effect & { kind: 'emit' };

/** What a run makes is held to the limits of what a producer sends. */
export function withinEventLimits(json: string, what: string, bytes: number): string {
  if (Buffer.byteLength(json) > bytes) {
    throw new StepFailure('too_large', `${what} is larger than the limit of ${bytes / 1024} KiB.`);
  }
  if (depthOf(json) > LIMITS.eventDepth) {
    throw new StepFailure('too_large', `${what} is nested deeper than the limit of ${LIMITS.eventDepth} levels.`);
  }
  return json;
}

export function unreserved(type: string): string {
  if (!type.startsWith('morrow.')) return type;
  throw new StepFailure('reserved_event', `${quote(type)} is reserved, as is every type that starts with "morrow.".`);
}

function compileType(location: Location, template: string): Render<string> {
  const key = location.compile.key(location, unreserved(template), 'event type');
  return (scope) => unreserved(key(scope));
}

function compileEmit(location: Location, emit: EmitDocument): Render<EmitRequest> {
  const { subject } = emit;
  const type = location.at('type').part((part) => compileType(part, emit.type));
  const renderSubject =
    subject === undefined
      ? undefined
      : location.at('subject').part((part) => part.compile.key(part, subject, 'subject'));
  const data = location.compile.json(location.at('data'), emit.data ?? {});
  return (scope) => ({
    kind: 'emit',
    type: type(scope),
    subject: renderSubject?.(scope),
    data: withinEventLimits(data(scope), "The event's data", LIMITS.eventBytes),
  });
}

export const emit: LocalAction<EmitDocument, EmitRequest> = {
  title: 'Raise an event',
  hint: 'Start other workflows',
  blank: { type: '', subject: '{{ subject.id }}' },
  schema,
  compile: compileEmit,
  sentence: ({ type }) => `raise the event ${short(type)}`,
  simulated: ({ type, subject, data }) => ({ type, subject, data: parseJson(data) }),
  logged: { type: text, subject: text.optional(), data: z.unknown() },
  view: (request, payloadOf) => ({ ...request, data: payloadOf(request.data) }),
  callsOut: false,
  effect: (request) => request,
};
