import { LIMITS, type ACTION_KINDS, type ActionRequest } from '@morrow/contracts';
import { tooLarge } from '../budget.js';
import type { Expression } from '../compiled.js';
import { compileJson } from '../liquid/json.template.js';
import { compileText } from '../liquid/template.js';
import type { Location, Render } from '../location.js';
import type { StepDocument } from '../workflow.schema.js';
import { compileEmail } from './email.action.js';
import { compileEmit, withinEventLimits } from './emit.action.js';
import { compileHttp } from './http.action.js';
import { compileKafka } from './kafka.action.js';
import { compileUrl } from './url.js';

export type ActionKind = (typeof ACTION_KINDS)[number];
type ActionDocument = Pick<StepDocument, ActionKind | 'allowHosts'>;

const MOST_BYTES_PER_CHARACTER = 3;

function sizeOf(value: unknown, measure: (text: string) => number): number {
  if (typeof value === 'string') return measure(value);
  let size = 0;
  if (typeof value === 'object' && value !== null)
    for (const member of Object.values(value)) size += sizeOf(member, measure);
  return size;
}

const fits = (request: ActionRequest): boolean =>
  sizeOf(request, (text) => text.length) * MOST_BYTES_PER_CHARACTER <= LIMITS.renderedBytes ||
  sizeOf(request, (text) => Buffer.byteLength(text)) <= LIMITS.renderedBytes;

function compileRequest(location: Location, action: ActionDocument): Render<ActionRequest> {
  if (action.http) return compileHttp(location, action.http, action.allowHosts);
  if (action.email) return compileEmail(location, action.email);
  if (action.kafka) return compileKafka(location, action.kafka);
  if (action.emit) return compileEmit(location, action.emit);
  if (action.set) {
    const attributes = compileJson(location, action.set);
    return (scope) => ({
      kind: 'set',
      attributes: withinEventLimits(attributes(scope), 'The subject', LIMITS.subjectBytes),
    });
  }
  if (action.redirect !== undefined) {
    const url = compileUrl(location, action.redirect, action.allowHosts);
    return (scope) => ({ kind: 'redirect', url: url(scope) });
  }
  const text = compileText(location, action.log ?? '');
  return (scope) => ({ kind: 'log', text: text(scope) });
}

export function compileAction(location: Location, kind: ActionKind, action: ActionDocument): Expression<ActionRequest> {
  return location.at(kind).expression((inner) => {
    const render = compileRequest(inner, { [kind]: action[kind], allowHosts: action.allowHosts });
    return (scope) => {
      const request = render(scope);
      if (!fits(request)) throw tooLarge();
      return request;
    };
  });
}
