import type { Timing } from '@morrow/time';
import type { CompiledTiming, Expression } from './compiled.js';
import { compileKey } from './liquid/key.template.js';
import { compileText } from './liquid/template.js';
import { lastingRefusal, type TimeRules } from './rules/timing.rules.js';
import type { Render, Site } from './site.js';
import type { TimeoutDocument, WaitDocument } from './workflow.schema.js';

export type Wait = Exclude<WaitDocument, string>;

/** The one form of a wait: a bare duration is a `for`, and an empty timing is one minute. */
export function waitOf(written: TimeoutDocument): Wait {
  if (typeof written === 'string' || 'amount' in written || 'unit' in written) return { for: written };
  const isEmpty = Object.keys(written).every((key) => key === 'from' || key === 'queue');
  return isEmpty ? { for: '1 minute', ...written } : (written as Wait);
}

function compileMembers(site: Site, value: unknown): Render<unknown> {
  if (typeof value === 'string') return site.part((part) => compileText(part, value));
  if (typeof value !== 'object' || value === null || !site.hasTokens(JSON.stringify(value))) return () => value;
  if (Array.isArray(value)) {
    const items = value.map((item, index) => compileMembers(site.at(index), item));
    return (scope) => items.map((item) => item(scope));
  }
  const members = Object.entries(value).map(([key, member]) => [key, compileMembers(site.at(key), member)] as const);
  return (scope) => {
    const rendered: Record<string, unknown> = {};
    for (const [key, member] of members) rendered[key] = member(scope);
    return rendered;
  };
}

export function compileWait(
  site: Site,
  written: TimeoutDocument,
  start: CompiledTiming['from'],
  rules: TimeRules,
): CompiledTiming {
  const { from = start, queue, ...timing } = waitOf(written);
  if ((timing.for === undefined) === (timing.until === undefined)) {
    site.report('conflict', 'A timing needs exactly one of "for" and "until".');
  } else if (queue && timing.for === undefined) {
    site.at('queue').report('conflict', 'A queue spaces waits by their "for", so it cannot go with "until".');
  } else if (site.compilation.options) {
    const refusal = lastingRefusal(site, timing, rules);
    if (refusal) site.at(...(refusal.field?.split('.') ?? [])).report(refusal.code, refusal.message);
  }
  const compiled: CompiledTiming = {
    timing: site.expression((inner) => compileMembers(inner, timing) as Render<Timing>),
    from,
  };
  if (queue === true) compiled.queue = true;
  if (typeof queue === 'string')
    compiled.queue = site.at('queue').expression((inner) => compileKey(inner, queue, 'queue name'));
  return compiled;
}

/** `site` is the step's. The zone and date order come from the step's own wait, whose faults are reported there. */
export function compileNotAfter(
  site: Site,
  until: string,
  waitKey: string,
  wait: Wait | undefined,
  rules: TimeRules,
): Expression<Timing> {
  const { timezone, dateOrder } = wait ?? {};
  const context = { ...(timezone !== undefined && { timezone }), ...(dateOrder !== undefined && { dateOrder }) };
  const refusal = site.compilation.options && lastingRefusal(site, { until, ...context }, rules);
  if (refusal?.field === 'until') site.at('notAfter').report(refusal.code, refusal.message);
  return site.expression((inner) => {
    const text = inner.at('notAfter').part((part) => compileText(part, until));
    const rest = compileMembers(inner.at(waitKey), context) as Render<Timing>;
    return (scope) => ({ until: text(scope), ...rest(scope) });
  });
}
