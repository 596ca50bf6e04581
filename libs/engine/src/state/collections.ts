import { hash } from 'node:crypto';
import type { EventEffect, KeptEvent, MorrowEvent, Note, RunStatus } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { ChangeSet, Keep } from './change-set.js';
import type { Frame } from './run.js';

/** A named, ordered collection of one workspace. Everything but runs and timers is stored on one. */
export class Collection<T> {
  constructor(
    private readonly changeSet: ChangeSet,
    private readonly workspace: string,
    private readonly name: string,
    private readonly read: (text: string) => T,
    private readonly write: (value: T) => string,
  ) {}

  /** Excludes every other decision that holds this key, or without a key, this collection. */
  hold(key = ''): this {
    this.changeSet.source.hold(this.workspace, `${this.name}/${key}`);
    return this;
  }

  get(key: string): T | undefined {
    const text = this.changeSet.entry(this.workspace, this.name, key);
    return text === undefined ? undefined : this.read(text);
  }

  page(after: string, limit: number): [key: string, value: T][] {
    return this.changeSet.page(this.workspace, this.name, after, limit).map(([key, text]) => [key, this.read(text)]);
  }

  /** Its pages grow, since each may cost the resolver a pass. */
  *all(after: string, firstSize: number): Generator<[key: string, value: T]> {
    for (let pageSize = firstSize; ; pageSize *= 2) {
      const page = this.page(after, pageSize);
      yield* page;
      const last = page[pageSize - 1];
      if (!last) return;
      after = last[0];
    }
  }

  put(key: string, value: T, keep?: Keep): void {
    this.changeSet.putEntry(this.workspace, this.name, key, this.write(value), keep);
  }

  remove(key: string): void {
    this.changeSet.change(this.workspace, this.name).entries.set(key, null);
  }

  /** Lets all its entries be removed from an instant on, or with null keeps them again. */
  expire(at: Instant | null): void {
    this.changeSet.change(this.workspace, this.name).expiresAt = at;
  }

  clear(): void {
    const change = this.changeSet.change(this.workspace, this.name);
    change.cleared = true;
    change.entries.clear();
  }
}

export interface Line {
  /** The last position given out. */
  tail: number;
  depth: number;
  /** This and the next are for queues. */
  lastSlot?: Instant;
  /** When the last wait left, if that was after its slot. */
  lateAt?: Instant;
  /** For a pause that has ended at a rate: the turn of the last that went. */
  releasedAt?: Instant;
}

export interface StepAddress {
  run: string;
  step: string;
}

/** With no step, it is a `cancelOn`. One with a condition names its version, so that this can be read without the run. */
export interface Listening {
  run: string;
  step?: string;
  of?: [workflow: string, version: number];
}

/** One who stands in a line. */
export interface InLine extends StepAddress {
  /** A queued wait that came due out of turn: the estimate to which it was put off, and the length of its `for`. */
  putOff?: { to: Instant; spacingMs: number };
}

/** How far an event has got that takes more than one decision. */
export interface Begun {
  /** The last match key that has heard it. */
  matchKey: string;
  /** How many of its workflows have been offered it. */
  starts: number;
}

/** An event, as that to which effects are put down. */
export interface Cause {
  event: KeptEvent;
  order: string;
}

export interface Heard extends Cause {
  acceptedAt: Instant;
}

export interface DroppedTick {
  at: Instant;
  reason: 'missed' | 'overlap' | 'cancelled';
  /** Every further tick before this instant was dropped too. */
  until?: Instant;
}

export interface ScheduleState {
  /** Changes when the ticks must start afresh. */
  signature: string;
  /** The version under which `nextAt` was worked out, and the note for its run if that moved it. */
  zoneRules?: string;
  note?: Note;
  generation: number;
  nextAt?: Instant;
  lastAt?: Instant;
  /** The newest few, oldest first. */
  dropped: DroppedTick[];
}

export interface CallState {
  run: string;
  fingerprint: string;
  dueAt: Instant;
  /** These two are set when its run ends. */
  status?: RunStatus;
  recurs?: boolean;
}

export interface Firing {
  workflow: string;
  version: number;
  event: KeptEvent;
  startedAt: Instant;
  order: string;
  depth?: number;
  /** Asked for by an operator, so `overlap: skip` does not drop it. */
  extra?: true;
  note?: Note;
}

/** An event on its way into a collection. `key` tells which, and `bytes` what it adds. */
export interface Arrival extends Firing {
  key: string;
  bytes: number;
}

/** The latest instants at which the steps of one cap's key began, and how many have in all. */
export interface CapUses {
  count: number;
  latest: Instant[];
}

/** Work that goes a page at a time. With `notBefore`, its next page waits for intake to pass that instant. */
export type Job = { generation: number; after: string; effects?: EventEffect[]; notBefore?: Instant } & (
  | { kind: 'forEach'; firing: Firing; reported?: true }
  | { kind: 'listeners'; matchKey: string; heard: Heard; unmatched?: EventEffect }
  /** It goes on until the arrival with the key `through` has been applied. */
  | { kind: 'arrivals'; through: string }
  /** `changed`: the attributes that have, if that is known. */
  | { kind: 'followers'; subject: string; changed?: string[]; cause?: Cause }
);

export const SUBJECTS = 'subjects';
export const CLEARINGS = 'clearings';
export const EVENTS = 'events';
export const JOBS = 'jobs';
export const LINES = 'lines';
export const SCHEDULES = 'schedules';
/** Those that each run has, by its id. */
export const RUN_COLLECTIONS = ['frames', 'outputs', 'taken'] as const;
/** The log needs this one too, to know the credentials in it, so it stays for as long as the run's story. */
export const joinedOf = (run: string): string => `joined/${run}`;
export const ARRIVALS = 'arrivals';
export const framesOf = (run: string): string => `frames/${run}`;
export const entriesOfLine = (line: string): string => `places/${line}`;

const same = (text: string): string => text;

/** A short, fixed-length name for values of any length. */
export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 24);

/** A number as a key that sorts. */
export const sortable = (value: number, digits: number): string => String(value).padStart(digits, '0');

/** Sorts events and the runs that they start, also within one millisecond. */
export const orderOf = (at: Instant, sequence: number): string => sortable(at, 15) + sortable(sequence, 16);

export const partsOfOrder = (order: string): { acceptedAt: Instant; sequence: number } => ({
  acceptedAt: Number(order.slice(0, 15)),
  sequence: Number(order.slice(15, 31)),
});

export class Collections {
  constructor(
    private readonly changeSet: ChangeSet,
    private readonly workspace: string,
  ) {}

  /** Attributes as JSON text, by subject. */
  subjects(): Collection<string> {
    return this.text(SUBJECTS);
  }

  /** When each subject was last deleted, by the digest of its id. Guarded by holding that subject. */
  deletions(): Collection<Instant> {
    return this.json('deletions');
  }

  /** By workflow, up to when its log was last cleared. */
  clearings(): Collection<Instant> {
    return this.json(CLEARINGS);
  }

  /** The data of events that many runs or listeners share. */
  events(): Collection<string> {
    return this.text(EVENTS);
  }

  begun(): Collection<Begun> {
    return this.json('begun');
  }

  /** The waits that move with a subject, grouped by the attributes that they read. Guarded by holding that subject. */
  followers(subject: string): Collection<StepAddress> {
    return this.json(`followers/${subject}`);
  }

  /** A run's item frames. These four are guarded by the run. */
  frames(run: string): Collection<Frame> {
    return this.json(framesOf(run));
  }

  /** JSON text by step key: outputs that something reads, and lists that a loop has yet to finish starting. */
  outputs(run: string): Collection<string> {
    return this.text(`outputs/${run}`);
  }

  /** The events that have ended a `waitFor` of the run. */
  taken(run: string): Collection<true> {
    return this.json(`taken/${run}`);
  }

  /** The events that a run has collected after its first, under the keys with which they arrived. */
  joined(run: string): Collection<MorrowEvent> {
    return this.json(joinedOf(run));
  }

  ofRun(run: string): Pick<Collection<unknown>, 'clear' | 'expire'>[] {
    return RUN_COLLECTIONS.map((name) => this[name](run));
  }

  /** Who listens for a match key: a workflow, an event type, paths and their values. */
  listeners(matchKey: string): Collection<Listening> {
    return this.json(`listeners/${matchKey}`);
  }

  /** The events of a match key, for whoever starts to listen later. Guarded by holding its listeners. */
  heard(matchKey: string): Collection<Heard> {
    return this.json(`heard/${matchKey}`);
  }

  /** In the order of acceptance. Anyone may add to it, and whoever takes from it holds it. */
  arrivals(): Collection<Arrival> {
    return this.json(ARRIVALS);
  }

  /** By key, the run that is collecting. Guarded by holding the arrivals; a run may remove its own entry. */
  collecting(): Collection<string> {
    return this.text('collecting');
  }

  caps(): Collection<CapUses> {
    return this.json('caps');
  }

  /** The earlier uses of a cap's key, a batch to an entry. Guarded by holding that key. */
  earlierUses(key: string): Collection<Instant[]> {
    return this.json(`uses/${key}`);
  }

  lines(): Collection<Line> {
    return this.json(LINES);
  }

  /** Who stands in a line, by position. Guarded by holding the line. */
  lineEntries(line: string): Collection<InLine> {
    return this.json(entriesOfLine(line));
  }

  /** The order of each unfinished run with one overlap key. */
  overlapping(key: string): Collection<string> {
    return this.text(`overlapping/${key}`);
  }

  /** By subject: when each part of an `all` trigger was done. */
  progress(workflow: string): Collection<Record<string, Instant>> {
    return this.json(`progress/${workflow}`);
  }

  schedules(): Collection<ScheduleState> {
    return this.json(SCHEDULES);
  }

  calls(): Collection<CallState> {
    return this.json('calls');
  }

  jobs(): Collection<Job> {
    return this.json(JOBS);
  }

  private text(name: string): Collection<string> {
    return new Collection(this.changeSet, this.workspace, name, same, same);
  }

  private json<T>(name: string): Collection<T> {
    return new Collection<T>(this.changeSet, this.workspace, name, (text) => JSON.parse(text) as T, JSON.stringify);
  }
}
