import { type Instant, resolveTiming } from '@morrow/time';
import type { Wait } from '../state/run.js';
import { isFirst, readLine, writeLine } from './lines.js';
import type { Place } from './place.js';
import { moveWait, timingContext } from './waits.js';

/** A release this close to its time counts as on time; else each one's few milliseconds would add up down the queue. */
const ON_TIME = { shareOfSpacing: 0.02, maxMs: 1000 };

/** The wait's own `for` after an instant. */
function spacedAfter(place: Place, { timing }: Wait, previous: Instant): Instant {
  const { for: duration, timezone, calendar } = timing ?? {};
  const spaced = resolveTiming({ for: duration, timezone, calendar }, timingContext(place, previous, previous));
  return spaced.ok ? spaced.at : previous;
}

function putOff(place: Place, wait: Wait, dueAt: Instant): void {
  const noted = place.seen?.notes.some(({ code }) => code === 'queue_spacing');
  moveWait(place, wait, dueAt, noted ? undefined : { code: 'queue_spacing', why: 'The queue fell behind' });
}

function earliestRelease(place: Place, wait: Wait, slot: Instant, lateAt: Instant | undefined): Instant {
  return lateAt === undefined ? slot : Math.max(slot, spacedAfter(place, wait, lateAt));
}

/** Whether a wait that has come due may leave its queue now. If not, it has been put off. */
export function mayLeaveQueue(place: Place, wait: Wait): boolean {
  if (!wait.queue) return true;
  const { decision, now } = place.turn;
  const { line: name, slot } = wait.queue;
  const line = readLine(decision, name);
  if (!isFirst(decision, wait.queue)) {
    // An estimate, for people to see. The one before it calls it when it leaves.
    const putOffTo = spacedAfter(place, wait, Math.max(now, line.putOffTo ?? 0));
    writeLine(decision, name, { ...line, putOffTo });
    putOff(place, wait, putOffTo);
    return false;
  }
  const earliest = earliestRelease(place, wait, slot, line.lateAt);
  if (earliest > now) {
    writeLine(decision, name, { ...line, putOffTo: Math.max(earliest, line.putOffTo ?? 0) });
    putOff(place, wait, earliest);
    return false;
  }
  const tolerance = Math.min(ON_TIME.maxMs, (spacedAfter(place, wait, now) - now) * ON_TIME.shareOfSpacing);
  const leftAt = now - earliest <= tolerance ? earliest : now;
  writeLine(decision, name, { ...line, lateAt: leftAt > slot ? leftAt : undefined });
  return true;
}

/** A wait that is now first in its queue gives up the estimate for its true time. */
export function takeTurnInQueue(place: Place, wait: Wait): void {
  const { decision, now } = place.turn;
  if (!wait.queue || !isFirst(decision, wait.queue)) return;
  const { lateAt } = readLine(decision, wait.queue.line);
  const dueAt = Math.max(now, earliestRelease(place, wait, wait.queue.slot, lateAt));
  if (dueAt !== wait.dueAt) putOff(place, wait, dueAt);
}
