import type { Decision } from '../../decision.js';
import { sortable, type InLine, type Line } from '../../state/collections.js';
import type { Ticket } from '../../state/run.js';
import { timerId } from '../../state/timer.js';
import { pauseLine } from '../../workspace.js';
import type { RunStep } from '../run-edit.js';

/** An empty queue is remembered this long past its last slot, for events that were accepted earlier but come late. */
const EMPTY_QUEUE_KEPT_MS = 24 * 3_600_000;

/** Well within what a fast queue counts as on time. */
const CLOSE_ENOUGH_MS = 25;

export const lockLine = (key: string): string => `lock/${key}`;
export const isLock = (line: string): boolean => line.startsWith(lockLine(''));
export const queueLine = (name: string): string => `queue/${name}`;
export const stepLine = (workflow: string, step: string): string => `step/${workflow}/${step}`;

/** Queues, locks and pauses are all lines, first come first served. The first in a lock's line holds the lock. */
export function readLine({ collections }: Decision, name: string): Line {
  return collections.lines().hold(name).get(name) ?? { tail: 0, depth: 0 };
}

export function writeLine({ collections, now }: Decision, name: string, line: Line): void {
  const slot = line.lastSlot ?? line.releasedAt;
  if (line.depth > 0) collections.lines().put(name, line);
  else if (slot === undefined) collections.lines().remove(name);
  else collections.lines().put(name, line, { expiresAt: Math.ceil(Math.max(slot, now)) + EMPTY_QUEUE_KEPT_MS });
}

/** At the back, unless it brings its own position. */
export function joinLine(runStep: RunStep, name: string, line: Line, position = sortable(line.tail + 1, 15)): Ticket {
  const { decision, run } = runStep.edit;
  decision.collections.lineEntries(name).put(position, { run: run.id, step: runStep.key });
  writeLine(decision, name, { ...line, tail: line.tail + 1, depth: line.depth + 1 });
  return { line: name, position };
}

export function leaveLine(decision: Decision, { line: name, position }: Ticket): void {
  const line = readLine(decision, name);
  decision.collections.lineEntries(name).remove(position);
  writeLine(decision, name, { ...line, depth: line.depth - 1 });
  // A pause calls its line by a timer of its own.
  if (!name.startsWith(pauseLine(''))) decision.shortenedLines.add(name);
}

export function firstIn({ collections }: Decision, line: string): [position: string, InLine] | undefined {
  collections.lines().hold(line);
  return collections.lineEntries(line).page('', 1)[0];
}

export const isFirst = (decision: Decision, { line, position }: Ticket): boolean =>
  firstIn(decision, line)?.[0] === position;

/**
 * Tells whoever is now first that it is their turn. That goes by a timer, so that it cannot be lost and so that
 * one decision never has to work through a whole line. A queued wait whose own timer is about right is left to that.
 */
export function callNext(decision: Decision, name: string): void {
  const { now, changeSet, workspace } = decision;
  const { depth, lastSlot, lateAt } = readLine(decision, name);
  const first = depth > 0 ? firstIn(decision, name)?.[1] : undefined;
  if (!first) return;
  const { to = 0, spacingMs = 0 } = first.putOff ?? {};
  const turnAt = Math.max(now, lateAt === undefined ? 0 : lateAt + spacingMs);
  if (lastSlot !== undefined && to <= turnAt + CLOSE_ENOUGH_MS) return;
  const id = timerId({ owner: first.run, step: first.step, slot: 'turn' });
  changeSet.arm({ workspace: workspace.name, id, generation: 0, dueAt: now, key: name });
}

/** Forgets the slots of a queue's cancelled waits. Answers how many waits are still in it, in which case nothing changes. */
export function resetQueue(decision: Decision, name: string): number {
  const { depth } = readLine(decision, name);
  if (depth === 0) writeLine(decision, name, { tail: 0, depth });
  return depth;
}
