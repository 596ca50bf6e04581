import type { PreparedAction, RunStatus } from '@morrow/contracts';
import { formatInstant, readSchedule, resolveTiming, type Instant, type Schedule, type Timing } from '@morrow/time';
import type { Failure } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { workflowOf } from '../run/definitions/definition.js';
import { cancelRun, finishEdit, withRun } from '../run/run-end.js';
import { advanceRun } from '../run/steps/flow.js';
import { TOO_LATE } from '../run/waits/operations.js';
import { orderOf, type CallState } from '../state/collections.js';
import { callDueAt } from '../state/run.js';
import type { Definition } from '../state/source.js';
import { newRun } from './start-run.js';

/** The workflow name under which `/v1/later` calls show in the log. No published workflow can have it. */
export const LATER_WORKFLOW = '$later';
const STEP = 'call';

export interface Call {
  /** The same for the same request body. */
  fingerprint: string;
  /** One of these two. */
  timing?: Timing;
  schedule?: Schedule;
  action: Omit<PreparedAction, 'id'>;
}

export interface CallView {
  ok: true;
  run: string;
  dueAt: Instant;
  status: RunStatus;
}

export type CallAnswer = CallView | Failure | undefined;

/** Holds the key and its run. The run writes its key's record as it ends, so both are needed to trust that record. */
function find(
  decision: Decision,
  key: string,
): (CallState & CallView & { waits: boolean; recurs: boolean }) | undefined {
  const call = decision.collections.calls().hold(key).get(key);
  if (!call) return undefined;
  const run = call.status ? undefined : decision.changeSet.run(decision.workspace.name, call.run);
  const step = run?.root.steps[0];
  return {
    ...call,
    ok: true,
    dueAt: (run && callDueAt(run)) ?? call.dueAt,
    status: call.status ?? (run?.busy ? 'running' : 'waiting'),
    waits: step?.parked === 'wait' && !step.action,
    recurs: call.recurs ?? step?.repeat !== undefined,
  };
}

export const readCall = (decision: Decision, key: string): CallView | undefined => find(decision, key);

function firstDue(
  { now, nowAtMost, workspace }: Decision,
  { timing = {}, schedule }: Call,
  run: string,
): { ok: true; dueAt: Instant } | Failure {
  const { settings } = workspace;
  if (!schedule) return resolveTiming(timing, { reference: nowAtMost, now, settings, seed: `${run}.${STEP}` });
  const read = readSchedule(schedule, settings);
  if (!read.ok) return read;
  const dueAt = read.schedule.next(nowAtMost);
  if (dueAt === undefined)
    return { ok: false, code: 'bad_schedule', message: 'The schedule has no tick still to come.' };
  return resolveTiming({ until: formatInstant(dueAt) }, { reference: nowAtMost, now, settings });
}

export function putCall(decision: Decision, key: string, given: Call): CallAnswer {
  const { now, nowAtMost: startedAt, environment, collections } = decision;
  const { fingerprint, timing, schedule, action } = given;
  const before = find(decision, key);
  const stands = before?.status === 'cancelled' ? undefined : before;
  if (stands?.fingerprint === fingerprint) return stands;
  if (stands && !stands.waits && !stands.recurs) {
    return { ...TOO_LATE, message: 'The call under this key has already begun. Use a new key for another.' };
  }
  const id = environment.newId();
  const resolution = firstDue(decision, given, id);
  if (!resolution.ok) return resolution;
  if (stands) {
    withRun(decision, stands.run, (old) => cancelRun(old, { code: 'replaced', message: `Replaced by the run ${id}.` }));
  }
  const { dueAt } = resolution;
  collections.calls().put(key, { run: id, fingerprint, dueAt });
  const definition: Definition = { kind: 'call', step: STEP, action, timing, schedule };
  const event = { id: key, source: 'morrow', type: 'morrow.later', time: formatInstant(startedAt), data: '{}' };
  const identity = { id, version: 0, startedAt, order: orderOf(now, 0), call: { key, fingerprint, dueAt } };
  const edit = newRun(decision, workflowOf(LATER_WORKFLOW, definition), { event, definition }, identity);
  advanceRun(edit);
  finishEdit(edit);
  return find(decision, key);
}

/** Cancels a call that waits, for its time or for a retry, or one that recurs. Cancelling it again changes nothing. */
export function cancelCall(decision: Decision, key: string): CallAnswer {
  const call = find(decision, key);
  if (call?.status === 'waiting' || (call?.status === 'running' && call.recurs)) {
    withRun(decision, call.run, (edit) => cancelRun(edit, { code: 'cancelled', message: 'The call was cancelled.' }));
    return find(decision, key);
  }
  return !call || call.status === 'cancelled' ? call : TOO_LATE;
}
