import { listOf, type Mapping, mappingOf, memberOf } from './value.js';

export const TRIGGER_KINDS = {
  event: 'When an event arrives',
  any: 'When any of several events arrives',
  all: 'When one subject has done all of several',
  schedule: 'On a schedule',
};
export type TriggerKind = keyof typeof TRIGGER_KINDS;

export const triggerKindOf = (trigger: unknown): TriggerKind =>
  (['schedule', 'all', 'any'] as const).find((kind) => memberOf(trigger, kind) !== undefined) ?? 'event';

/** Carries the events over, as far as the new kind has room for them. */
export function withTriggerKind(trigger: unknown, kind: TriggerKind): Mapping {
  if (kind === 'schedule') return { schedule: { every: 'day', at: '09:00' } };
  const old = triggerKindOf(trigger);
  const events = old === 'schedule' ? [] : listOf(old === 'event' ? trigger : memberOf(trigger, old));
  const [first = { event: '' }, ...rest] = events.map(mappingOf);
  return kind === 'event' ? first : { [kind]: [first, ...rest] };
}
