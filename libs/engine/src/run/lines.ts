import type { Decision } from '../decision.js';
import { alarmId } from '../state/alarm.js';
import type { Ticket } from '../state/run.js';
import { sortable, type InLine, type Line } from '../state/shelves.js';
import type { Place } from './place.js';

/** An empty queue is remembered this long past its last slot, for events that were accepted earlier but come late. */
const EMPTY_QUEUE_KEPT_MS = 24 * 3_600_000;

/** Well within what a fast queue counts as on time. */
const CLOSE_ENOUGH_MS = 25;

export const lockLine = (key: string): string => `lock/${key}`;
export const isLock = (line: string): boolean => line.startsWith(lockLine(''));
export const queueLine = (name: string): string => `queue/${name}`;
export const stepLine = (workflow: string, step: string): string => `step/${workflow}/${step}`;

/** Queues and locks are both lines, first come first served. The first in a lock's line holds the lock. */
export function readLine({ shelves }: Decision, name: string): Line {
  return shelves.lines().hold(name).get(name) ?? { tail: 0, depth: 0 };
}

export function writeLine({ shelves, now }: Decision, name: string, line: Line): void {
  if (line.depth > 0) shelves.lines().put(name, line);
  else if (line.lastSlot === undefined) shelves.lines().remove(name);
  else shelves.lines().put(name, line, { expiresAt: Math.max(line.lastSlot, now) + EMPTY_QUEUE_KEPT_MS });
}

export function joinLine(place: Place, name: string, line: Line): Ticket {
  const { decision, run } = place.turn;
  const position = sortable(line.tail + 1, 15);
  decision.shelves.places(name).put(position, { run: run.id, step: place.key });
  writeLine(decision, name, { ...line, tail: line.tail + 1, depth: line.depth + 1 });
  return { line: name, position };
}

export function leaveLine(decision: Decision, { line: name, position }: Ticket): void {
  const line = readLine(decision, name);
  decision.shelves.places(name).remove(position);
  writeLine(decision, name, { ...line, depth: line.depth - 1 });
  decision.shortenedLines.add(name);
}

export function firstIn({ shelves }: Decision, line: string): [position: string, InLine] | undefined {
  shelves.lines().hold(line);
  return shelves.places(line).page('', 1)[0];
}

export const isFirst = (decision: Decision, { line, position }: Ticket): boolean =>
  firstIn(decision, line)?.[0] === position;

/**
 * Tells whoever is now first that it is their turn. That goes by an alarm, so that it cannot be lost and so that
 * one decision never has to work through a whole line. A queued wait whose own alarm is about right is left to that.
 */
export function callNext(decision: Decision, name: string): void {
  const { now, draft, workspace } = decision;
  const { depth, lastSlot, lateAt } = readLine(decision, name);
  const first = depth > 0 ? firstIn(decision, name)?.[1] : undefined;
  if (!first) return;
  const { to = 0, spacingMs = 0 } = first.putOff ?? {};
  const turnAt = Math.max(now, lateAt === undefined ? 0 : lateAt + spacingMs);
  if (lastSlot !== undefined && to <= turnAt + CLOSE_ENOUGH_MS) return;
  const id = alarmId({ owner: first.run, step: first.step, slot: 'turn' });
  draft.arm({ workspace: workspace.name, id, generation: 0, dueAt: now, key: name });
}
