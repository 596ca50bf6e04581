import type {
  Note,
  PreparedAction,
  RunRecord,
  RunStatus,
  Stamp,
  StepExpiry,
  StepRecord,
  StepStatus,
} from '@morrow/contracts';
import type { Instant, Timing } from '@morrow/time';
import type { StepSlot } from './timer.js';

export interface Armed {
  generation: number;
  dueAt: Instant;
  listens?: true;
  held?: true;
}

/** A place in the line of a queue, a lock or a pause. */
export interface Ticket {
  line: string;
  position: string;
}

export interface Wait {
  /** `paused`: an action that a pause has held, from then until it begins. */
  kind: 'delay' | 'waitFor' | 'retry' | 'paused' | 'round' | 'collect';
  dueAt: Instant;
  explanation: string[];
  /** What the timing gave, and the present at which it was read. Absent once the instant was set some other way. */
  read?: { at: Instant; now: Instant; reference: Instant; for?: Timing['for'] };
  /** The rendered timing, kept when its window or its queue matters on release. */
  timing?: Timing;
  queue?: Ticket & { slot: Instant };
  latenessMs?: number;
  /** Its place in the line of the pause that holds it. */
  held?: Ticket;
  /** The place that it had in its queue, kept while there are pauses, to go back to if one holds its action. */
  left?: Wait['queue'];
  /** What the timing of a round or a collection gave, even if the wait is to end at another instant. */
  slot?: Instant;
}

/** Such a wait takes the place of the step's own delay. */
export const isForAttempt = (wait: Wait | undefined): boolean => wait?.kind === 'retry' || wait?.kind === 'paused';

/** How a step ends the steps that it holds. */
export interface Halt {
  status: 'skipped' | 'cancelled';
  note: Note;
}

/** How far a `repeat` has got. The states of its steps are those of the newest round. */
export interface Rounds {
  begun: number;
  /** When the newest began, and the instant after which the next is due. */
  at: Instant;
  after: Instant;
  /** The interval in use, as JSON, and what it counts from. */
  every?: { text: string; from: Instant };
  errors?: true;
  cancelled?: true;
  /** Set once no further round is to come. */
  met?: boolean;
  /** By the id of a `waitFor` in it: what it listened for, and the key of the heard event at which it stopped. */
  heard?: Record<string, [matchKeys: string, stopped: string]>;
}

/** The events that a run has collected. The first is its own, and the others are stored apart. */
export interface Collected {
  count: number;
  bytes: number;
  /** While events find the run by it. */
  key?: string;
  /** When it closes, if that is before its timing ends. */
  early?: { at: Instant; by: 'quiet' | 'max' | 'size' };
}

export interface StepState {
  status: StepStatus;
  notes: Note[];
  readyAt?: Instant;
  startedAt?: Instant;
  endedAt?: Instant;
  /** When its successor became ready, if that is not `endedAt`. */
  passedAt?: Instant;
  /** What becomes of the rest of its list. */
  halt?: Halt;
  /** What a delayed step waits for. `intake`: its wait was ended with Run now, and earlier events go first. */
  parked?: 'wait' | 'lock' | 'intake';
  wait?: Wait;
  /** The step's own delay, kept for the log once a retry or a pause has taken the place of `wait`. */
  delay?: Wait;
  lock?: Ticket;
  timers?: Partial<Record<StepSlot, Armed>>;
  /** Its group among its subject's followers; true for that of the waits that may read any attribute. */
  follows?: string | true;
  /** The match key of each event that it waits for; null where there was no value to match. */
  listener?: { matchKeys: (string | null)[]; key: string };
  action?: PreparedAction;
  /** A move has changed its request since `action` was rendered. */
  outdated?: true;
  attempts?: number;
  /** The receiver may still be at work on an earlier attempt. */
  unsettled?: true;
  /** Since when the last attempt has been with the executor, unanswered. */
  sentAt?: Instant;
  stamp?: Stamp;
  /** Once its attempts have failed: the limits that a replay must obey. */
  expiries?: StepExpiry[];
  loop?: { count: number; started: number; open: number; errors?: true; cancelled?: true };
  /** Its `notAfter` has been reached. */
  expired?: true;
  /** Once it has been resumed: how many attempts it had had, which its retry policy does not count. */
  resumedAfter?: number;
  /** How the version under which it ran described it, if the run has been moved to one that differs. */
  was?: Pick<StepRecord, 'kind' | 'sentence' | 'parent'>;
  /** The pauses that have let its next attempt go. */
  released?: string[];
  repeat?: Rounds;
  collect?: Collected;
  /** Whether its cap has counted it. False for a block that its first action is to count. */
  counted?: boolean;
  /** In a round: its output has taken the place of that of the round before. */
  hasOutput?: true;
}

/** The steps outside any loop, or those of one loop item. Waking a step loads only the frames around it. */
export interface Frame {
  /** By ordinal. A step that has not been reached has no entry. */
  steps: Record<number, StepState>;
  /** How many of its steps have not ended. */
  open: number;
  /** The loop's item, as JSON text. */
  item?: string;
  /** The loop has been told that this item is through, apart from its `later` blocks. */
  through?: true;
}

export interface Run {
  id: string;
  workflow: string;
  version: number;
  subject?: string;
  startedAt: Instant;
  /** Its place among events: see `orderOf`. */
  order: string;
  depth?: number;
  /** `attributes` stands in for the subject once the test has set some. */
  test?: { send: boolean; attributes?: string };
  /** The `/v1/later` key that it serves. */
  call?: { key: string; fingerprint: string; dueAt: Instant };
  /** The version under which its instants were worked out. */
  zoneRules?: string;
  generation: number;
  root: Frame;
  openFrames: number;
  items?: number;
  /** Whether it has anything on the collections of its own. */
  hasCollections?: true;
  /** How many attempts are unanswered. An ended run stays stored until that is none. */
  busy: number;
  /** Locks of an ended run, kept until its attempts have answered. */
  keptLocks?: Ticket[];
  deadline?: Armed;
  /** An event can cancel it. */
  listens?: true;
  /** The match key of each `cancelOn` entry; null where there was no value to match. */
  cancelOn?: (string | null)[];
  overlap?: string;
  errors?: (Note & { step?: string })[];
  cancelled?: true;
  notes: Note[];
  ended?: { at: Instant; status: RunStatus };
  /** What of its story cannot be read from `root`: its attempts, and the steps of its loop items. */
  kept?: string;
  /** Its story grew too long to keep here, and goes to the log as it happens. These spare a list reading its start. */
  spilled?: Pick<RunRecord, 'eventType' | 'timezone'>;
  /** The `ACTION_BITS` that the actions of its loop items have had. */
  itemActions?: number;
  /** Its last log entry is written. It is stored only until its attempts have answered. */
  closed?: true;
  /** The ids of its steps by ordinal, if a move has made that differ from its version's order. */
  numbering?: string[];
}

/** For a recurring call, that of the round which is next or under way. */
export function callDueAt({ root, call }: Run): Instant | undefined {
  const first = root.steps[0];
  return (first?.repeat ? first.wait : call)?.dueAt;
}

/** Whether it has collected any event besides its own. */
export function hasJoined({ root }: Run): boolean {
  for (const ordinal in root.steps) if ((root.steps[ordinal]?.collect?.count ?? 0) > 1) return true;
  return false;
}
