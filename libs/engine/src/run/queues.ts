import { resolveTiming, type Instant } from '@morrow/time';
import type { Ticket, Wait } from '../state/run.js';
import { firstIn, isFirst, readLine, writeLine } from './lines.js';
import type { Place } from './place.js';
import { moveWait, timingContext } from './waits.js';

/**
 * A release this close to its time counts as on time; else each one's few milliseconds would add up down the queue. Waits
 * that are closer together than a transaction is long must share one, so a fast queue gets more.
 */
const toleranceFor = (spacingMs: number): number => Math.min(1000, Math.max(spacingMs * 0.02, 10, 60 - spacingMs));

/** The wait's own `for` after an instant. */
function spacedAfter(place: Place, { timing }: Wait, previous: Instant): Instant {
  const { for: duration, timezone, calendar } = timing ?? {};
  const spaced = resolveTiming({ for: duration, timezone, calendar }, timingContext(place, previous, previous));
  return spaced.ok ? spaced.at : previous;
}

function putOff(place: Place, wait: Wait, { line, position }: Ticket, dueAt: Instant): void {
  const { decision, run, now } = place.turn;
  const estimate = { to: dueAt, spacingMs: spacedAfter(place, wait, now) - now };
  decision.shelves.places(line).put(position, { run: run.id, step: place.key, putOff: estimate });
  const noted = place.seen?.notes.some(({ code }) => code === 'queue_spacing');
  moveWait(place, wait, dueAt, noted ? undefined : { code: 'queue_spacing', why: 'The queue fell behind' });
}

function earliestRelease(place: Place, wait: Wait, slot: Instant, lateAt: Instant | undefined): Instant {
  return lateAt === undefined ? slot : Math.max(slot, spacedAfter(place, wait, lateAt));
}

/** Whether a wait that has come due may leave its queue now. If not, it has been put off. */
export function mayLeaveQueue(place: Place, wait: Wait): boolean {
  const { queue } = wait;
  if (!queue) return true;
  const { decision, now } = place.turn;
  const line = readLine(decision, queue.line);
  const [position, first] = firstIn(decision, queue.line) ?? [];
  const spacingMs = spacedAfter(place, wait, now) - now;
  const countsAs = (turnAt: Instant): Instant => (now - turnAt <= toleranceFor(spacingMs) ? turnAt : now);
  if (position !== queue.position) {
    // If the estimate proves too late, the one before it calls it. If too early, it is put off again.
    const ahead = Math.max(1, Math.min(Number(queue.position) - Number(position ?? 0), line.depth - 1));
    const firstAt = line.lateAt === undefined ? now : countsAs(line.lateAt + (first?.putOff?.spacingMs ?? spacingMs));
    putOff(place, wait, queue, Math.max(now + 1, firstAt + ahead * spacingMs));
    return false;
  }
  const earliest = earliestRelease(place, wait, queue.slot, line.lateAt);
  if (earliest > now) {
    putOff(place, wait, queue, earliest);
    return false;
  }
  const leftAt = countsAs(earliest);
  writeLine(decision, queue.line, { ...line, lateAt: leftAt > queue.slot ? leftAt : undefined });
  return true;
}

/** A wait that is now first in its queue gives up the estimate for its true time. */
export function takeTurnInQueue(place: Place, wait: Wait): void {
  const { decision, now } = place.turn;
  if (!wait.queue || !isFirst(decision, wait.queue)) return;
  const { lateAt } = readLine(decision, wait.queue.line);
  const dueAt = Math.max(now, earliestRelease(place, wait, wait.queue.slot, lateAt));
  if (dueAt !== wait.dueAt) putOff(place, wait, wait.queue, dueAt);
}
