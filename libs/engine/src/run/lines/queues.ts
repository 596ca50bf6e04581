import { resolveTiming, type Instant } from '@morrow/time';
import type { Ticket, Wait } from '../../state/run.js';
import type { RunStep } from '../run-edit.js';
import { moveWait, timingContext } from '../waits/waits.js';
import { firstIn, isFirst, joinLine, readLine, writeLine } from './lines.js';

/**
 * A release this close to its time counts as on time; else each one's few milliseconds would add up down the queue. Waits
 * that are closer together than a transaction is long must share one, so a fast queue gets more.
 */
const toleranceFor = (spacingMs: number): number => Math.min(1000, Math.max(spacingMs * 0.02, 10, 60 - spacingMs));

/** The wait's own `for` after an instant. */
function spacedAfter(runStep: RunStep, { timing }: Wait, previous: Instant): Instant {
  const { for: duration, timezone, calendar } = timing ?? {};
  const spaced = resolveTiming({ for: duration, timezone, calendar }, timingContext(runStep, previous, previous));
  return spaced.ok ? spaced.at : previous;
}

function putOff(runStep: RunStep, wait: Wait, { line, position }: Ticket, dueAt: Instant): void {
  const { decision, run, now } = runStep.edit;
  const estimate = { to: dueAt, spacingMs: spacedAfter(runStep, wait, now) - now };
  decision.collections.lineEntries(line).put(position, { run: run.id, step: runStep.key, putOff: estimate });
  const noted = runStep.seen?.notes.some(({ code }) => code === 'queue_spacing');
  moveWait(runStep, wait, dueAt, noted ? undefined : { code: 'queue_spacing', why: 'The queue fell behind' });
}

function earliestRelease(runStep: RunStep, wait: Wait, slot: Instant, lateAt: Instant | undefined): Instant {
  return lateAt === undefined ? slot : Math.max(slot, spacedAfter(runStep, wait, lateAt));
}

/** Whether a wait that has come due may leave its queue now. If not, it has been put off. */
export function mayLeaveQueue(runStep: RunStep, wait: Wait): boolean {
  const { queue } = wait;
  if (!queue) return true;
  const { decision, now } = runStep.edit;
  const line = readLine(decision, queue.line);
  const [position, first] = firstIn(decision, queue.line) ?? [];
  const spacingMs = spacedAfter(runStep, wait, now) - now;
  const countsAs = (turnAt: Instant): Instant => (now - turnAt <= toleranceFor(spacingMs) ? turnAt : now);
  if (position !== queue.position) {
    // If the estimate proves too late, the one before it calls it. If too early, it is put off again.
    const ahead = Math.max(1, Math.min(Number(queue.position) - Number(position ?? 0), line.depth - 1));
    const firstAt = line.lateAt === undefined ? now : countsAs(line.lateAt + (first?.putOff?.spacingMs ?? spacingMs));
    putOff(runStep, wait, queue, Math.max(now + 1, firstAt + ahead * spacingMs));
    return false;
  }
  const earliest = earliestRelease(runStep, wait, queue.slot, line.lateAt);
  if (earliest > now) {
    putOff(runStep, wait, queue, earliest);
    return false;
  }
  const leftAt = countsAs(earliest);
  writeLine(decision, queue.line, { ...line, lateAt: leftAt > queue.slot ? leftAt : undefined });
  return true;
}

/** A wait that is now first in its queue gives up the estimate for its true time. */
export function takeTurnInQueue(runStep: RunStep, wait: Wait): void {
  const { decision, now } = runStep.edit;
  if (!wait.queue || !isFirst(decision, wait.queue)) return;
  const { lateAt } = readLine(decision, wait.queue.line);
  const dueAt = Math.max(now, earliestRelease(runStep, wait, wait.queue.slot, lateAt));
  if (dueAt !== wait.dueAt) putOff(runStep, wait, wait.queue, dueAt);
}

/** Gives a wait that a pause has held its old place, so that the queue catches up as after an outage. */
export function rejoinQueue(runStep: RunStep, wait: Wait): void {
  if (!wait.left) return;
  const { decision } = runStep.edit;
  const { line: name, position, slot } = wait.left;
  const line = readLine(decision, name);
  // A queue that has long been empty is forgotten, and numbers its places afresh.
  const isTaken = decision.collections.lineEntries(name).get(position) !== undefined;
  const restored = { ...line, tail: Math.max(line.tail, Number(position)), lastSlot: line.lastSlot ?? slot };
  wait.queue = { ...joinLine(runStep, name, restored, isTaken ? undefined : position), slot };
  wait.left = undefined;
}
