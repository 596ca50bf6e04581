import { LIMITS, type LocalRequest } from '@morrow/contracts';
import { depthOf } from '@morrow/json';
import type { EmitDocument } from '../action.schema.js';
import { quote, StepFailure } from '../failure.js';
import { compileJson } from '../liquid/json.template.js';
import { compileKey } from '../liquid/key.template.js';
import type { Location, Render } from '../location.js';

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

function compileType(location: Location, template: string): Render<string> {
  const key = compileKey(location, template, 'event type');
  const reserved = (type: string): StepFailure =>
    new StepFailure('reserved_event', `${quote(type)} is reserved, as is every type that starts with "morrow.".`);
  if (template.startsWith('morrow.')) throw reserved(template);
  return (scope) => {
    const type = key(scope);
    if (type.startsWith('morrow.')) throw reserved(type);
    return type;
  };
}

export function compileEmit(location: Location, emit: EmitDocument): Render<LocalRequest> {
  const { subject } = emit;
  const type = location.at('type').part((part) => compileType(part, emit.type));
  const renderSubject =
    subject === undefined ? undefined : location.at('subject').part((part) => compileKey(part, subject, 'subject'));
  const data = compileJson(location.at('data'), emit.data ?? {});
  return (scope) => ({
    kind: 'emit',
    type: type(scope),
    subject: renderSubject?.(scope),
    data: withinEventLimits(data(scope), "The event's data", LIMITS.eventBytes),
  });
}
