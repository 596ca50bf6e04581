import type { ActionRequest } from '@morrow/contracts';
import { parseJson, stringifyJson, type Json } from '@morrow/json';
import type { Instant } from '@morrow/time';
import { actionOf, type Expression, type Scope } from '@morrow/workflow';

/** The way to one value in a request, as the simulator shows that. Empty for the whole. */
export type Field = (string | number)[];

/** Any instant would do that no run starts at. */
const FIXED_INSTANT: Instant = Date.UTC(2001, 1, 3, 4, 5, 6, 7);

/** `timeless`: what it would have been at a fixed instant, if it read the clock. */
type Rendered = ActionRequest & { timeless?: ActionRequest };

/** Renders requests so that `changedFields` can tell what only the clock has changed. */
export function withTimeless(request: Expression<ActionRequest>): Expression<Rendered> {
  return {
    reads: request.reads,
    evaluate(scope) {
      let readsClock = false as boolean;
      const at = (now: Instant): Scope =>
        new Proxy(scope, {
          get: (_, name: keyof Scope) => (name === 'now' ? ((readsClock = true), now) : scope[name]),
        });
      const rendered = request.evaluate(at(scope.now));
      if (!rendered.ok || !readsClock) return rendered;
      const timeless = request.evaluate(at(FIXED_INSTANT));
      return timeless.ok ? { ok: true, value: { ...rendered.value, timeless: timeless.value } } : rendered;
    },
  };
}

/** From its JSON text, as it would be sent. */
export function requestOf(text: string): ActionRequest {
  const request = JSON.parse(text) as Rendered;
  delete request.timeless;
  return request;
}

/** As the simulator shows it, with a JSON body taken apart. */
export const requestValue = (request: ActionRequest): Json =>
  parseJson(stringifyJson(actionOf(request.kind).simulated(request)));

function fieldsApart(a: unknown, b: unknown, field: Field, found: Field[]): Field[] {
  if (a === b) return found;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) {
    found.push(field);
    return found;
  }
  const [ofA, ofB] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  for (const key of new Set([...ofA.keys(), ...ofB.keys()])) {
    fieldsApart(ofA.get(key), ofB.get(key), [...field, Array.isArray(a) ? Number(key) : key], found);
  }
  return found;
}

function requestsApart(a: ActionRequest, b: ActionRequest): Field[] {
  return a.kind === b.kind ? fieldsApart(requestValue(a), requestValue(b), [], []) : [[]];
}

/** Where two requests differ, as JSON texts. The order of keys is no difference, nor is the time of a call that has moved. */
export function changedFields(published: string, draft: string, hasMoved: boolean): Field[] {
  if (published === draft) return [];
  const [a, b] = [JSON.parse(published) as Rendered, JSON.parse(draft) as Rendered];
  const fields = requestsApart(a, b);
  if (!hasMoved || !(a.timeless && b.timeless)) return fields;
  const apartFromTime = new Set(requestsApart(a.timeless, b.timeless).map((field) => JSON.stringify(field)));
  return fields.filter((field) => apartFromTime.has(JSON.stringify(field)));
}
