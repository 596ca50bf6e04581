import type { Note, Timer } from '@morrow/contracts';
import {
  formatInstant,
  readSchedule,
  settingsReadBy,
  ZONE_RULES_VERSION,
  type Instant,
  type Recurrence,
  type TimeSettings,
} from '@morrow/time';
import type { Decision } from '../decision.js';
import { settingsFor } from '../run/run-edit.js';
import { ZONE_RULES_CHANGED } from '../run/waits/zone-rules.js';
import { digest, orderOf, type DroppedTick, type Firing, type ScheduleState } from '../state/collections.js';
import { timerId } from '../state/timer.js';
import type { PublishedWorkflow, Workspace } from '../workspace.js';
import { fire } from './triggers.js';

const DROPPED_KEPT = 50;
const MISSED_LISTED = 20;
/** The most by which new rules move a zone's clocks. */
const LONGEST_SHIFT_MS = 2 * 3_600_000;

export interface LiveSchedule {
  published: PublishedWorkflow;
  recurrence: Recurrence;
  /** Changes when the ticks may have. After a space comes the part for the settings that the schedule reads. */
  signature: string;
}

const ownPart = (signature: string): string | undefined => signature.split(' ')[0];

const read = new WeakMap<Workspace, Map<string, LiveSchedule>>();

/** The schedules of the workflows that are on. */
export function liveSchedules(workspace: Workspace): ReadonlyMap<string, LiveSchedule> {
  let schedules = read.get(workspace);
  if (schedules) return schedules;
  read.set(workspace, (schedules = new Map<string, LiveSchedule>()));
  for (const [name, published] of workspace.workflows) {
    const { workflow, enabled, enabledAt, firstVersion } = published;
    if (!enabled || workflow.trigger.kind !== 'schedule') continue;
    const { schedule } = workflow.trigger;
    const settings = settingsFor(workspace.settings, workflow);
    const reading = readSchedule(schedule, settings);
    if (!reading.ok) continue;
    const own = digest(schedule, reading.schedule.timezone, enabledAt, firstVersion);
    const borrowed = settingsReadBy(schedule, settings);
    const signature = borrowed.length === 0 ? own : `${own} ${digest(borrowed)}`;
    schedules.set(name, { published, recurrence: reading.schedule, signature });
  }
  return schedules;
}

/** The first schedule that is on and could not be read under other settings, so that it would stop without a word. */
export function scheduleBrokenBy(
  workspace: Workspace,
  settings: TimeSettings,
): { name: string; why: string } | undefined {
  for (const [name, { published }] of liveSchedules(workspace)) {
    const { workflow } = published;
    if (workflow.trigger.kind !== 'schedule') continue;
    const reading = readSchedule(workflow.trigger.schedule, settingsFor(settings, workflow));
    if (!reading.ok) return { name, why: reading.message };
  }
  return undefined;
}

/** Stores a schedule with its pending tick, which replaces any earlier one. */
function setNext(
  decision: Decision,
  name: string,
  state: ScheduleState,
  nextAt: Instant | undefined,
  note?: Note,
): void {
  const { changeSet, collections, workspace } = decision;
  const timer = { workspace: workspace.name, id: timerId({ owner: name, slot: 'tick' }) };
  if (state.nextAt !== undefined) changeSet.disarm({ ...timer, generation: state.generation, dueAt: state.nextAt });
  const generation = state.generation + 1;
  if (nextAt !== undefined) changeSet.arm({ ...timer, generation, dueAt: nextAt });
  const dropped = state.dropped.slice(-DROPPED_KEPT);
  collections.schedules().put(name, { ...state, generation, nextAt, zoneRules: ZONE_RULES_VERSION, note, dropped });
}

/** The pending tick under the present rules. It brings back none that has fired or was dropped. */
function rework(
  { recurrence }: LiveSchedule,
  state: ScheduleState,
  setAt: Instant,
  oldAt: Instant,
): Instant | undefined {
  const last = Math.max(state.lastAt ?? 0, state.dropped.at(-1)?.at ?? 0);
  const at = recurrence.next(Math.max(last, Math.min(setAt, oldAt - 1)));
  const isLastAgain = at !== undefined && at - last <= LONGEST_SHIFT_MS && oldAt - at > LONGEST_SHIFT_MS;
  return isLastAgain ? recurrence.next(at) : at;
}

/** The pending tick after a calendar or another setting changed. One that was cancelled stays so. */
function resettle({ recurrence }: LiveSchedule, state: ScheduleState, setAt: Instant): Instant | undefined {
  // A tick that was due and has not fired yet is still owed, if the new settings keep it.
  let at = recurrence.next(Math.max(state.lastAt ?? 0, Math.min(setAt, (state.nextAt ?? Infinity) - 1)));
  const dropped = new Set(state.dropped.map((tick) => tick.at));
  while (at !== undefined && (dropped.has(at) || (at <= setAt && at !== state.nextAt))) {
    at = recurrence.next(Math.max(at, setAt));
  }
  return at;
}

/** Brings the pending tick into line with the catalog. It changes nothing when they already agree. */
export function syncSchedule(decision: Decision, name: string): ScheduleState | undefined {
  const { workspace } = decision;
  const schedules = decision.collections.schedules().hold(name);
  const live = liveSchedules(workspace).get(name);
  const state: ScheduleState = schedules.get(name) ?? { signature: '', generation: 0, dropped: [] };
  const signature = live?.signature ?? '';
  const { enabledAt = 0, publishedAt = 0 } = live?.published ?? {};
  const setAt = Math.max(enabledAt, publishedAt, workspace.changedAt);
  if (live && state.signature !== signature && ownPart(state.signature) === ownPart(signature)) {
    setNext(decision, name, { ...state, signature }, resettle(live, state, setAt));
  } else if (state.signature !== signature) {
    const dropped = workspace.workflows.has(name) ? state.dropped : [];
    setNext(
      decision,
      name,
      { ...state, signature, dropped },
      live?.recurrence.next(Math.max(setAt, state.lastAt ?? 0)),
    );
  } else if (live && state.zoneRules !== ZONE_RULES_VERSION) {
    const { nextAt: oldAt = Infinity } = state;
    const { code, why } = ZONE_RULES_CHANGED;
    const nextAt = rework(live, state, setAt, oldAt);
    const note =
      state.nextAt === undefined || nextAt === oldAt
        ? undefined
        : { code, message: `${why}, so the tick moved from ${formatInstant(oldAt)}.` };
    setNext(decision, name, state, nextAt, note);
  }
  return schedules.get(name);
}

function fireTick(
  decision: Decision,
  { published }: LiveSchedule,
  at: Instant,
  more: Pick<Firing, 'extra' | 'note'>,
): boolean {
  const { workflow, version } = published;
  const time = formatInstant(at);
  const id = more.extra ? decision.environment.newId() : `${workflow.name}@${time}`;
  const event = { id, source: 'morrow', type: 'morrow.schedule.tick', time, data: '{}' };
  return fire(decision, workflow, {
    workflow: workflow.name,
    version,
    event,
    startedAt: at,
    order: orderOf(at, 0),
    ...more,
  });
}

function missedBefore(recurrence: Recurrence, first: Instant, newest: Instant): DroppedTick[] {
  const missed: DroppedTick[] = [];
  for (let at: Instant | undefined = first; at !== undefined && at < newest; at = recurrence.next(at)) {
    if (missed.length === MISSED_LISTED) return [...missed, { at, reason: 'missed', until: newest }];
    missed.push({ at, reason: 'missed' });
  }
  return missed;
}

/** Whether an event can end the run that would make the next tick an overlap. */
function dependsOnEvents({ published: { workflow, listensFor } }: LiveSchedule): boolean {
  return workflow.overlap.policy === 'skip' && listensFor.length > 0;
}

/** False when the tick must first let intake catch up. */
export function onTick(decision: Decision, name: string, timer: Timer): boolean {
  const { now } = decision;
  const state = syncSchedule(decision, name);
  const live = liveSchedules(decision.workspace).get(name);
  if (!live || state?.nextAt === undefined || state.generation !== timer.generation) return true;
  if (dependsOnEvents(live) && decision.caughtUpTo < timer.dueAt) {
    decision.changeSet.arm({ ...timer, listens: true });
    return false;
  }
  const { recurrence } = live;
  const newest = recurrence.latest(state.nextAt, now) ?? state.nextAt;
  state.dropped.push(...missedBefore(recurrence, state.nextAt, newest));
  if (recurrence.missed === 'skip' && now - newest > recurrence.graceMs) {
    state.dropped.push({ at: newest, reason: 'missed' });
  } else if (fireTick(decision, live, newest, { note: state.note })) state.lastAt = newest;
  else state.dropped.push({ at: newest, reason: 'overlap' });
  setNext(decision, name, state, recurrence.next(newest));
  return true;
}

/** Run now starts an extra run and keeps the pending tick; cancel drops that tick alone. False when none is on or pending, or it is not `at`. */
export function operateSchedule(decision: Decision, name: string, verb: 'run-now' | 'cancel', at?: Instant): boolean {
  const state = syncSchedule(decision, name);
  const live = liveSchedules(decision.workspace).get(name);
  if (!live || !state) return false;
  if (verb === 'run-now') return fireTick(decision, live, decision.now, { extra: true });
  if (state.nextAt === undefined || state.nextAt !== (at ?? state.nextAt)) return false;
  state.dropped.push({ at: state.nextAt, reason: 'cancelled' });
  setNext(decision, name, state, live.recurrence.next(state.nextAt));
  return true;
}
