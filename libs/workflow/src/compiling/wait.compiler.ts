import { stringifyJson, type Json } from '@morrow/json';
import type { Timing } from '@morrow/time';
import type { CompiledTiming } from '../compiled.js';
import type { Expression, Render } from '../expressions/expression.js';
import { compileKey } from '../expressions/liquid/key.template.js';
import { compileText } from '../expressions/liquid/template.js';
import type { Location } from '../expressions/location.js';
import { waitOf, type TimeoutDocument, type Wait } from '../steps/wait.schema.js';
import { lastingRefusal, type TimeRules } from './timing.rules.js';

export function compileMembers(location: Location, value: unknown): Render<unknown> {
  if (typeof value === 'string') return location.part((part) => compileText(part, value));
  if (typeof value !== 'object' || value === null || !location.hasTokens(JSON.stringify(value))) return () => value;
  if (Array.isArray(value)) {
    const items = value.map((item, index) => compileMembers(location.at(index), item));
    return (scope) => items.map((item) => item(scope));
  }
  const members = Object.entries(value).map(
    ([key, member]) => [key, compileMembers(location.at(key), member)] as const,
  );
  return (scope) => {
    const rendered: Record<string, unknown> = {};
    for (const [key, member] of members) rendered[key] = member(scope);
    return rendered;
  };
}

export function compileWait(
  location: Location,
  written: TimeoutDocument,
  start: CompiledTiming['from'],
  rules: TimeRules,
): CompiledTiming {
  const { from = start, queue, ...timing } = waitOf(written);
  if ((timing.for === undefined) === (timing.until === undefined)) {
    location.report('conflict', 'A timing needs exactly one of "for" and "until".');
  } else if (queue && timing.for === undefined) {
    location.at('queue').report('conflict', 'A queue spaces waits by their "for", so it cannot go with "until".');
  } else if (location.compilation.options) {
    const refusal = lastingRefusal(location, timing, rules);
    if (refusal) location.at(...(refusal.field?.split('.') ?? [])).report(refusal.code, refusal.message);
  }
  const compiled: CompiledTiming = {
    timing: location.expression((inner) => compileMembers(inner, timing) as Render<Timing>),
    from,
    source: stringifyJson([from, timing] as Json),
  };
  if (queue === true) compiled.queue = true;
  if (typeof queue === 'string')
    compiled.queue = location.at('queue').expression((inner) => compileKey(inner, queue, 'queue name'));
  return compiled;
}

/** `location` is the step's. The zone and date order come from the step's own wait, whose faults are reported there. */
export function compileNotAfter(
  location: Location,
  until: string,
  waitKey: string,
  wait: Wait | undefined,
  rules: TimeRules,
): Expression<Timing> {
  const { timezone, dateOrder } = wait ?? {};
  const context = { ...(timezone !== undefined && { timezone }), ...(dateOrder !== undefined && { dateOrder }) };
  const refusal = location.compilation.options && lastingRefusal(location, { until, ...context }, rules);
  if (refusal?.field === 'until') location.at('notAfter').report(refusal.code, refusal.message);
  return location.expression((inner) => {
    const text = inner.at('notAfter').part((part) => compileText(part, until));
    const rest = compileMembers(inner.at(waitKey), context) as Render<Timing>;
    return (scope) => ({ until: text(scope), ...rest(scope) });
  });
}
