import { formatInstant } from '@morrow/time';
import { PAGE, type Decision } from '../../decision.js';
import { isInForce, pauseLine } from '../../workspace.js';
import { leaveLine, readLine, writeLine } from '../lines/lines.js';
import { rejoinQueue } from '../lines/queues.js';
import type { RunStep } from '../run-edit.js';
import { enforceLimits, withRun } from '../run-end.js';
import { carryOn } from '../steps/flow.js';
import { leavePause } from '../steps/step-end.js';
import { endWait } from '../waits/wake.js';
import { armRelease, dueAtOf, gapOf, isReleasing, passesPauses, pauseOf, releaseAt } from './holding.js';
import { delayStands, takeTiming } from './rereading.js';

/** A release that is late makes up for this much, so that the time of its own transactions does not lower its rate. */
const CATCH_UP_MS = 100;

/** Whether it counts towards the rate: it has begun, or stands in its queue or in the release of another pause. */
function letGo(runStep: RunStep, pause: string): boolean {
  const { state, edit } = runStep;
  const { wait } = state;
  if (!wait) return false;
  leavePause(runStep);
  (state.released ??= []).push(pause);
  if (!passesPauses(runStep)) return state.released !== undefined;
  runStep.note({ code: 'released', message: `The pause let it go at ${formatInstant(edit.now)}.` });
  if (!delayStands(runStep)) return false;
  takeTiming(runStep, wait);
  rejoinQueue(runStep, wait);
  endWait(runStep);
  if (state.parked && !state.wait?.queue) state.released = undefined;
  return state.parked ? state.released !== undefined : state.status !== 'skipped';
}

/** Lets the oldest of what a pause held go, as many as its rate and one decision allow. */
export function releasePage(decision: Decision, id: string): void {
  const { now, collections, caughtUpTo } = decision;
  const name = pauseLine(id);
  const dueAt = releaseAt(decision, id);
  // The timer may have been read before the pause was changed.
  if (dueAt === undefined || dueAt > Math.min(now, caughtUpTo)) return armRelease(decision, id);
  const gapMs = gapOf(decision, id);
  let nextAt = readLine(decision, name).releasedAt === undefined ? now : Math.max(dueAt, now - CATCH_UP_MS);
  // It does not go by the clock, so that each pass of one batch asks for the same runs.
  const most = Math.min(PAGE, 1 + Math.ceil(CATCH_UP_MS / gapMs));
  for (const [position, { run, step }] of collections.lineEntries(name).page('', most)) {
    if (nextAt > now || dueAtOf(position) > caughtUpTo || decision.effort.isSpent) break;
    const isClaimed = withRun(decision, run, (edit) => {
      enforceLimits(edit);
      const runStep = edit.runStep(step);
      if (runStep?.seen?.wait?.held?.position !== position) return false;
      if (letGo(runStep, id)) nextAt += gapMs;
      carryOn(runStep);
      return true;
    });
    // Also if no step claimed it, so that no place can keep the timer firing for ever.
    if (!isClaimed && collections.lineEntries(name).get(position)) leaveLine(decision, { line: name, position });
  }
  if (gapMs > 0) writeLine(decision, name, { ...readLine(decision, name), releasedAt: nextAt - gapMs });
  armRelease(decision, id);
}

/** Makes sure that what a pause holds will go when it ends. True once it has ended and holds nothing. */
export function syncPause(decision: Decision, id: string): boolean {
  const pause = pauseOf(decision, id);
  armRelease(decision, id);
  return !(pause && isInForce(pause, decision.now)) && !isReleasing(decision, id);
}
