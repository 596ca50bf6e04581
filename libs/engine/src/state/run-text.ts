// How a run is stored: as JSON with no names, since names are most of the bytes, and every decision reads and writes them.
// This is part of the stored format. A new member goes at the end of its list, and none ever moves.
import { compileFunction } from 'node:vm';
import type { Stamp } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Armed, Collected, Frame, Rounds, Run, StepState, Wait } from './run.js';

/** `base` is when the run started. */
interface Form<T> {
  pack(value: T, base: Instant): unknown;
  unpack(packed: never, base: Instant): T;
}

const AS_IS = undefined;

const INSTANT: Form<Instant> = { pack: (at, base) => at - base, unpack: (ms: number, base) => ms + base };

/**
 * An object becomes a list: a bit for each member that it has, and then their values. So it has 31 members at most.
 * The code is written out for each kind, since a loop over names is slow, and gives every object another hidden class.
 */
function record<T extends object>(forms: { [K in keyof Required<T>]: Form<NonNullable<T[K]>> | undefined }): Form<T> {
  const members = Object.entries(forms).map(([name, form], at) => {
    const [value, packed] = [`value.${name}`, 'packed[at++]'];
    return {
      pack: `if (${value} !== undefined) {
        packed[0] |= ${1 << at};
        packed.push(${form ? `forms.${name}.pack(${value}, base)` : value});
      }`,
      unpack: `${name}: packed[0] & ${1 << at} ? ${form ? `forms.${name}.unpack(${packed}, base)` : packed} : undefined`,
    };
  });
  const code = `return {
    pack(value, base) { const packed = [0]; ${members.map(({ pack }) => pack).join('')} return packed; },
    unpack(packed, base) { let at = 1; return { ${members.map(({ unpack }) => unpack).join()} }; },
  };`;
  return (compileFunction(code, ['forms']) as (given: typeof forms) => Form<T>)(forms);
}

const ARMED = record<Armed>({ generation: AS_IS, dueAt: INSTANT, listens: AS_IS, held: AS_IS });

const WAIT = record<Wait>({
  kind: AS_IS,
  dueAt: INSTANT,
  explanation: AS_IS,
  read: record<NonNullable<Wait['read']>>({ at: INSTANT, now: INSTANT, reference: INSTANT, for: AS_IS }),
  latenessMs: AS_IS,
  timing: AS_IS,
  queue: AS_IS,
  held: AS_IS,
  left: AS_IS,
  slot: INSTANT,
});

const STEP = record<StepState>({
  status: AS_IS,
  notes: AS_IS,
  readyAt: INSTANT,
  wait: WAIT,
  parked: AS_IS,
  timers: record({
    wait: ARMED,
    attempt: ARMED,
    expiry: ARMED,
    items: ARMED,
    turn: ARMED,
    heard: ARMED,
    intake: ARMED,
    lock: ARMED,
  }),
  startedAt: INSTANT,
  endedAt: INSTANT,
  action: AS_IS,
  attempts: AS_IS,
  sentAt: INSTANT,
  stamp: record<Stamp>({ batch: AS_IS, index: AS_IS }),
  passedAt: INSTANT,
  halt: AS_IS,
  delay: WAIT,
  lock: AS_IS,
  follows: AS_IS,
  listener: AS_IS,
  unsettled: AS_IS,
  expiries: AS_IS,
  loop: AS_IS,
  expired: AS_IS,
  released: AS_IS,
  resumedAfter: AS_IS,
  was: AS_IS,
  outdated: AS_IS,
  repeat: record<Rounds>({
    begun: AS_IS,
    at: INSTANT,
    after: INSTANT,
    every: AS_IS,
    errors: AS_IS,
    cancelled: AS_IS,
    met: AS_IS,
    heard: AS_IS,
  }),
  collect: record<Collected>({ count: AS_IS, bytes: AS_IS, key: AS_IS, early: AS_IS }),
  counted: AS_IS,
  hasOutput: AS_IS,
});

const STEPS: Form<Frame['steps']> = {
  pack: (steps, base) => Object.entries(steps).map(([ordinal, state]) => [Number(ordinal), STEP.pack(state, base)]),
  unpack(packed: [number, never][], base) {
    const steps: Frame['steps'] = {};
    for (const [ordinal, state] of packed) steps[ordinal] = STEP.unpack(state, base);
    return steps;
  },
};

const RUN = record<Omit<Run, 'id' | 'startedAt' | 'zoneRules' | 'kept'>>({
  workflow: AS_IS,
  version: AS_IS,
  order: AS_IS,
  generation: AS_IS,
  root: record<Frame>({ steps: STEPS, open: AS_IS, item: AS_IS, through: AS_IS }),
  openFrames: AS_IS,
  busy: AS_IS,
  notes: AS_IS,
  subject: AS_IS,
  listens: AS_IS,
  cancelOn: AS_IS,
  overlap: AS_IS,
  call: AS_IS,
  deadline: ARMED,
  depth: AS_IS,
  test: AS_IS,
  items: AS_IS,
  itemActions: AS_IS,
  hasCollections: AS_IS,
  spilled: AS_IS,
  keptLocks: AS_IS,
  errors: AS_IS,
  cancelled: AS_IS,
  ended: AS_IS,
  closed: AS_IS,
  numbering: AS_IS,
});

/** Queries read the first two members and the version, by the patterns below. */
export const runToText = (run: Run): string =>
  JSON.stringify([run.spilled ? 1 : 0, run.zoneRules ?? '', run.startedAt, RUN.pack(run, run.startedAt)]) +
  (run.kept ?? '');

export const LIKE_SPILLED = '[1,%';
export const VERSION_IN_TEXT = String.raw`^\[\d,"[^"]*",[^,]+,\[\d+,"[^"]*",(\d+)`;
export const likeZoneRules = (version: string): string => `[_,"${version}",%`;

export function runFromText(id: string, text: string): Run {
  const end = text.indexOf('\n');
  const [, zoneRules, startedAt, packed] = JSON.parse(end < 0 ? text : text.slice(0, end)) as [
    number,
    string,
    Instant,
    never,
  ];
  const run = RUN.unpack(packed, startedAt) as Run;
  run.id = id;
  run.startedAt = startedAt;
  run.zoneRules = zoneRules;
  if (end >= 0) run.kept = text.slice(end);
  return run;
}
