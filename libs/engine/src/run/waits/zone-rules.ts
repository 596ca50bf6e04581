import { formatInstant, resolveTiming, ZONE_RULES_VERSION, type Instant } from '@morrow/time';
import type { Wait } from '../../state/run.js';
import { readLine, writeLine } from '../lines/lines.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { watchExpiry } from '../steps/expiry.js';
import { armDeadline } from '../timers.js';
import { moveWait, readAsBefore, shutUntil } from './waits.js';

export const ZONE_RULES_CHANGED = {
  code: 'zone_rules',
  why: `It was worked out again under the zone rules ${ZONE_RULES_VERSION}`,
};

const LOCAL_TIME = /\w+day (\d{4}-\d\d-\d\d [\d:.]*\d) in ([\w/+:-]+)/;
/** The lines of an explanation that set a clock, rather than count on from an instant. */
const SETS_THE_CLOCK = new RegExp(
  `(?:^".*" is|^That gives|^At .*:| moves(?: back)? to| lasts until) ${LOCAL_TIME.source}`,
);

type Answer = Pick<Wait, 'dueAt' | 'explanation'>;

/**
 * A rescheduled wait has no timing to read again, and a queued one no longer has the slot that it counted from. If
 * it was set by the clock, it keeps the local time that its explanation ends on; otherwise it keeps its length.
 */
function keepLocalTime({ dueAt, queue, explanation }: Wait): Answer | undefined {
  const at = queue?.slot ?? dueAt;
  const [, local, timezone] = explanation.map((line) => LOCAL_TIME.exec(line)).findLast(Boolean) ?? [];
  const setIn = explanation.map((line) => SETS_THE_CLOCK.exec(line)?.[2]).findLast(Boolean);
  if (!local || setIn !== timezone) return undefined;
  const context = { reference: at, now: -Infinity, settings: { timezone } };
  const shown = resolveTiming({ until: formatInstant(at) }, context);
  if (!shown.ok || LOCAL_TIME.exec(shown.explanation[0] ?? '')?.[1] === local) return undefined;
  const placed = resolveTiming({ until: local }, context);
  return placed.ok ? { dueAt: placed.at, explanation } : undefined;
}

function readUnderNewRules(runStep: RunStep, wait: Wait): Answer | undefined {
  const again = readAsBefore(runStep, wait);
  if (again?.read?.at !== wait.read?.at) return again;
  // One that has passed may be held for its window's next opening, which the rules place too.
  const opening = wait.dueAt === wait.read?.at ? undefined : shutUntil(runStep, wait, runStep.edit.now);
  return opening === undefined ? undefined : { dueAt: opening, explanation: wait.explanation };
}

function moveSlot({ edit: { decision } }: RunStep, queue: NonNullable<Wait['queue']>, slot: Instant): void {
  const line = readLine(decision, queue.line);
  if (line.lastSlot === queue.slot) writeLine(decision, queue.line, { ...line, lastSlot: slot });
  queue.slot = slot;
}

function rework(runStep: RunStep): void {
  for (const child of runStep.children) rework(child);
  const { parked, wait } = runStep.seen ?? {};
  if (parked === 'wait' && wait) {
    const answer = wait.read ? readUnderNewRules(runStep, wait) : keepLocalTime(wait);
    if (answer && answer.dueAt !== wait.dueAt) {
      const { call } = runStep.edit.run;
      if (wait.queue) moveSlot(runStep, wait.queue, answer.dueAt);
      if (call) call.dueAt = answer.dueAt;
      moveWait(runStep, { ...wait, ...answer, dueAt: wait.dueAt }, answer.dueAt, ZONE_RULES_CHANGED);
    }
  }
  if (parked === 'wait' || parked === 'lock') watchExpiry(runStep);
}

/** Works a run's instants out again if it was stored under other rules. It goes before any other change to the run. */
export function followZoneRules(edit: RunEdit): void {
  const { run } = edit;
  if (run.zoneRules === ZONE_RULES_VERSION) return;
  run.zoneRules = ZONE_RULES_VERSION;
  if (run.ended) return;
  for (const runStep of [...edit.topLevel, ...edit.itemSteps()]) rework(runStep);
  armDeadline(edit);
}
