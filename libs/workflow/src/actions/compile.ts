import { LIMITS, type ActionRequest } from '@morrow/contracts';
import { tooLarge } from '../expressions/budget.js';
import type { Expression } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import { actionOf, type ActionKind } from './index.js';

const MOST_BYTES_PER_CHARACTER = 3;

/** Of all the text in a value. */
export function sizeOf(value: unknown, measure = (text: string): number => text.length): number {
  if (typeof value === 'string') return measure(value);
  let size = 0;
  if (typeof value === 'object' && value !== null)
    for (const member of Object.values(value)) size += sizeOf(member, measure);
  return size;
}

const fits = (request: ActionRequest): boolean =>
  sizeOf(request) * MOST_BYTES_PER_CHARACTER <= LIMITS.renderedBytes ||
  sizeOf(request, (text) => Buffer.byteLength(text)) <= LIMITS.renderedBytes;

/** `location` is the step's. */
export function compileAction(
  location: Location,
  kind: ActionKind,
  document: unknown,
  allowHosts?: string[],
): Expression<ActionRequest> {
  const action = actionOf(kind);
  return location.at(kind).expression((inner) => {
    const { needs } = action;
    if (needs && location.compilation.options?.services?.[needs.service] === false)
      inner.report('not_configured', needs.otherwise);
    const render = action.compile(inner, document, allowHosts);
    return (scope) => {
      const request = render(scope);
      if (!fits(request)) throw tooLarge();
      return request;
    };
  });
}
