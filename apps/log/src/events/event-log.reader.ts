import {
  acceptanceId,
  addEffect,
  eventKeys,
  groupBy,
  type EffectCode,
  type EventEffect,
  type EventNames,
  type MorrowEvent,
} from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';
import { findLines, type Place, type PlacedLine, type Search } from './pages.store.js';
import { wholeEventOf } from './recorded-events.js';

/** An answer ends early once its events have this much data. */
const MOST_CHARACTERS = 4 * 1024 * 1024;
/** What shows that a listener was found after all. */
const HEARD: readonly EffectCode[] = ['cancelled', 'woke', 'failed', 'condition_unmet'];

export type EventFilter = EventNames & { workspace: string; from?: Instant; to?: Instant };

export interface LoggedEvent extends PlacedLine {
  event: MorrowEvent;
  /** All of the event's effects that are known, also where `effects` has only the later ones. */
  allEffects: EventEffect[];
}

export interface Stretch {
  events: LoggedEvent[];
  /** Where it stopped, if there is more. */
  stoppedAt?: Place;
}

const hasNames = ({ event }: PlacedLine, names: EventNames): boolean =>
  Object.entries(names).every(([name, value]) => value === undefined || event[name as keyof EventNames] === value);

function effectsIn(lines: readonly PlacedLine[]): EventEffect[] {
  const all: EventEffect[] = [];
  for (const effect of lines.flatMap(({ effects }) => effects)) addEffect(all, effect);
  const heard = new Set(all.filter(({ code, run }) => run && HEARD.includes(code)).map(({ workflow }) => workflow));
  return all.filter(({ code, workflow }) => code !== 'no_match' || !heard.has(workflow));
}

/** All the lines of the events that have, or may have, more than one. */
async function partsOf(
  db: Queryable,
  workspace: string,
  lines: readonly PlacedLine[],
  last?: number,
): Promise<Map<string, PlacedLine[]>> {
  const open = lines.filter(({ part }) => part);
  if (open.length === 0) return new Map();
  const [wanted, instants] = [new Set(open.map(acceptanceId)), open.map(({ acceptedAt }) => acceptedAt)];
  const anyOf = open.flatMap(({ event }) => eventKeys({ id: event.id }));
  const parts: PlacedLine[] = [];
  for await (const line of findLines(db, {
    workspace,
    anyOf,
    from: Math.min(...instants),
    to: Math.max(...instants) + 1,
    last,
  }))
    if (wanted.has(acceptanceId(line))) parts.push(line);
  return groupBy(parts, acceptanceId);
}

/**
 * Newest first, each event comes once with all its effects up to the page `last`. Oldest first, each line comes as it was
 * written, so that later effects follow their event.
 */
export async function readEvents(
  db: Queryable,
  { workspace, from, to, ...names }: EventFilter,
  { newestFirst, last, beyond, limit }: Pick<Search, 'newestFirst' | 'last'> & { beyond?: Place; limit: number },
): Promise<Stretch> {
  const lines: PlacedLine[] = [];
  let isCut = false;
  let size = 0;
  for await (const line of findLines(db, { workspace, from, to, newestFirst, last, allOf: eventKeys(names) }, beyond)) {
    if (!hasNames(line, names) || (newestFirst && line.part === 'later')) continue;
    if ((isCut = lines.length === limit || size > MOST_CHARACTERS)) break;
    lines.push(line);
    size += line.event.data.length;
  }
  const partsById = await partsOf(db, workspace, lines, last);
  const events: LoggedEvent[] = [];
  let reached: Place | undefined;
  size = 0;
  for (const line of lines) {
    if (size > MOST_CHARACTERS) return { events, stoppedAt: reached };
    reached = { position: line.position, line: line.line };
    const parts = partsById.get(acceptanceId(line)) ?? [line];
    const first = parts.find(({ part }) => part !== 'later');
    // Its event has been removed.
    if (!first) continue;
    const [event, allEffects] = [await wholeEventOf(db, workspace, first), effectsIn(parts)];
    events.push({ ...line, event, depth: first.depth, effects: newestFirst ? allEffects : line.effects, allEffects });
    size += event.data.length;
  }
  return { events, stoppedAt: isCut ? reached : undefined };
}
