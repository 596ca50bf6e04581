import type { Instant } from '@morrow/time';
import type { KeptEvent, MorrowEvent } from './event.js';

export const EFFECT_CODES = [
  'started',
  'joined',
  'cancelled',
  'woke',
  'moved',
  'failed',
  'condition_unmet',
  'incomplete',
  'not_live',
  'overlap',
  'duplicate',
  'no_match',
  'no_workflow',
] as const;
export type EffectCode = (typeof EFFECT_CODES)[number];

/** What an event did to a run or a workflow, or why it did nothing. */
export interface EventEffect {
  code: EffectCode;
  workflow?: string;
  run?: string;
  detail?: string;
  /** It stands for this many effects of its code and workflow that are not listed. */
  more?: number;
}

/** How many effects of one code and workflow an event lists. */
export const LISTED_EFFECTS = 20;

/** Adds an effect to a list, or counts it once the list has enough of its kind. True if it is newly listed. */
export function addEffect(effects: EventEffect[], effect: EventEffect): boolean {
  const { code, workflow, run, detail, more } = effect;
  const alike = effects.filter((other) => other.code === code && other.workflow === workflow);
  if (!more && alike.some((other) => !other.more && other.run === run && other.detail === detail)) return false;
  const rest = alike.find((other) => other.more);
  const isListed = !rest && !more && alike.length < LISTED_EFFECTS;
  if (rest?.more) rest.more += more ?? 1;
  else effects.push(isListed ? effect : { code, workflow, more: more ?? 1 });
  return isListed;
}

/** An event as it was accepted once. One that is sent twice has two. */
export interface Acceptance<Event = MorrowEvent> {
  event: Event;
  acceptedAt: Instant;
  sequence: number;
  /** Present if a run raised it. */
  depth?: number;
  /** As in a trigger. */
  record?: string;
}

/** A line of the event log. An event whose data is empty, and not shared, has none kept. */
export interface EventLine extends Acceptance<KeptEvent> {
  effects: EventEffect[];
  /** `open`: later transactions may add effects. `later`: these are such effects, and no further event. */
  part?: 'open' | 'later';
}

/** Tells the acceptances of one workspace apart. */
export const acceptanceId = ({ event, acceptedAt, sequence, record }: Acceptance): string =>
  `${record ?? `${acceptedAt}/${sequence}`}/${event.id}\0${event.source}`;

/** How many of the events that no workflow cares for a workspace keeps, of how many types it keeps a count, and how soon. */
export const UNROUTED = { events: 1000, types: 500, writtenWithinMs: 2500 } as const;
