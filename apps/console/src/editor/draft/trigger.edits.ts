import { listOf, type Mapping, mappingOf, memberOf, withMembers } from './value.js';

export const TRIGGER_KINDS = {
  event: 'When an event arrives',
  any: 'When any of several events arrives',
  all: 'When one subject has done all of several',
  schedule: 'On a schedule',
};
export type TriggerKind = keyof typeof TRIGGER_KINDS;

export const triggerKindOf = (trigger: unknown): TriggerKind =>
  (['schedule', 'all', 'any'] as const).find((kind) => memberOf(trigger, kind) !== undefined) ?? 'event';

/**
 * Carries the events over, as far as the new kind has room for them. What it has no room for goes to `kept`, from which
 * a kind that has takes it back.
 */
export function withTriggerKind(
  trigger: unknown,
  kind: TriggerKind,
  before: Mapping,
): { trigger: Mapping; kept: Mapping } {
  const old = triggerKindOf(trigger);
  const { schedule, within, any, all, ...single } = mappingOf(trigger);
  const shown = {
    schedule: { schedule },
    event: { events: [single, ...listOf(before.events).slice(1)] },
    any: { events: any },
    all: { events: all, within },
  }[old];
  const kept: Mapping = { ...before, ...shown };
  const [first = { event: '' }, ...rest] = listOf(kept.events).map(mappingOf);
  const made = {
    schedule: { schedule: kept.schedule ?? { every: 'day', at: '09:00' } },
    event: first,
    any: { any: [first, ...rest] },
    all: withMembers({ all: [first, ...rest] }, { within: kept.within }),
  }[kind];
  return { trigger: made, kept };
}
