import { formatInstant, type Instant } from '@morrow/time';
import { pausesOver } from '../../attempts/objection.js';
import type { Decision } from '../../decision.js';
import { sortable } from '../../state/collections.js';
import { timerId } from '../../state/timer.js';
import { isInForce, pauseLine, type Pause } from '../../workspace.js';
import { firstIn, joinLine, readLine } from '../lines/lines.js';
import type { RunStep } from '../run-edit.js';
import { switchesOf } from '../steps/gates.js';
import { disarm } from '../timers.js';
import { park } from '../waits/waits.js';
import { lastDelayed } from './rereading.js';

export const RELEASE_SLOT = 'release';

/** An attempt that the executor gave back at an instant. */
export interface Withheld {
  pause: string;
  at: Instant;
  sentAt?: Instant;
}

/** A position in a pause's line begins with the instant at which its action fell due. */
export const dueAtOf = (position: string): Instant => Number(position.slice(0, 15));

export const pauseOf = ({ workspace }: Decision, id: string): Pause | undefined =>
  workspace.pauses?.find((pause) => pause.id === id);

export const gapOf = (decision: Decision, id: string): number => 1000 / (pauseOf(decision, id)?.perSecond ?? Infinity);

/** By the rate that the pause has now, which may not be that at which the last one went. */
const nextTurn = (decision: Decision, id: string): Instant =>
  (readLine(decision, pauseLine(id)).releasedAt ?? -Infinity) + gapOf(decision, id);

/** For a pause that has ended: whether it still holds anything, or its rate allows nothing more just now. */
export function isReleasing(decision: Decision, id: string): boolean {
  return readLine(decision, pauseLine(id)).depth > 0 || nextTurn(decision, id) > decision.now;
}

/** When the first in a pause's line may go. Nothing if there is none, or the pause has no end. */
export function releaseAt(decision: Decision, id: string): Instant | undefined {
  const pause = pauseOf(decision, id);
  const { depth } = readLine(decision, pauseLine(id));
  if (depth === 0 || (pause && pause.endsAt === undefined)) return undefined;
  const [first = '0'] = firstIn(decision, pauseLine(id)) ?? [];
  return Math.max(pause?.endsAt ?? 0, nextTurn(decision, id), dueAtOf(first));
}

/** The timer listens, so that the events which were accepted before an action's turn count for it. */
export function armRelease(decision: Decision, id: string): void {
  const at = releaseAt(decision, id);
  if (at === undefined) return;
  const timer = { workspace: decision.workspace.name, id: timerId({ owner: id, slot: RELEASE_SLOT }) };
  decision.changeSet.arm({ ...timer, generation: 0, dueAt: Math.ceil(at), listens: true });
}

function hold(runStep: RunStep, pause: Pause, since: Instant): void {
  const { state, edit } = runStep;
  const { decision } = edit;
  const before = state.wait;
  const isAgain = before?.kind === 'paused';
  const dueAt = isAgain ? Math.min(before.dueAt, since) : since - (before?.latenessMs ?? 0);
  const line = readLine(decision, pauseLine(pause.id));
  const held = joinLine(runStep, pauseLine(pause.id), line, sortable(dueAt, 15) + sortable(line.tail + 1, 15));
  if (line.depth === 0) armRelease(decision, pause.id);

  // Only the first action after a queued wait goes back to its place.
  const queued = isAgain ? before : lastDelayed(runStep)?.state.wait;
  const left = state.attempts ? undefined : queued?.left;
  if (queued) queued.left = undefined;

  const isEnding = !isInForce(pause, edit.now);
  const why = isEnding ? 'behind the older work of' : 'by';
  const message = `Held ${why} the pause ${pause.id}${pause.reason ? `: ${pause.reason}` : '.'}`;
  runStep.note({ code: 'paused', message });
  if (!isEnding) state.released = undefined;
  if (before?.kind === 'delay') state.delay = before;
  disarm(runStep, 'wait');
  state.wait = {
    kind: 'paused',
    dueAt,
    explanation: [`It fell due at ${formatInstant(dueAt)}, during a pause`],
    held,
    left,
  };
  park(runStep, 'wait');
}

/** A redirect has been answered before its run exists, and a test without `send` does nothing. */
const doesNothing = ({ step, edit }: RunStep): boolean => step.kind === 'redirect' || edit.run.test?.send === false;

/**
 * Whether an action's next attempt may begin. If not, it stands in the line of a pause. Nothing joins that of a release
 * which is through, so once that has been seen the pause can be removed.
 */
export function passesPauses(runStep: RunStep, withheld?: Withheld): boolean {
  const { decision, run, now } = runStep.edit;
  const { pauses } = decision.workspace;
  if (!pauses || doesNothing(runStep)) return true;
  const { state } = runStep;
  const action = { workflow: run.workflow, step: runStep.key, switches: switchesOf(runStep), released: state.released };
  const at = withheld?.at ?? now;
  const named = withheld && pauseOf(decision, withheld.pause);
  for (const pause of new Set([...(named ? [named] : []), ...pausesOver(pauses, action, now)])) {
    if (isInForce(pause, at) || isReleasing(decision, pause.id)) {
      hold(runStep, pause, withheld?.sentAt ?? now);
      return false;
    }
    (state.released ??= []).push(pause.id);
  }
  return true;
}
