import type { Attempt } from '@morrow/contracts';
import { isSwitchedOn } from '../../attempts/objection.js';
import type { RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { expire, expiryOf, hasExpired } from './expiry.js';
import { failStep, haltStep } from './step-end.js';

/** The switches that govern a step: its workflow's, its own and those of the blocks around it. */
export function switchesOf({ edit: { run, runStart }, lineage }: RunStep): Attempt['switches'] {
  if (runStart.definition) return runStart.definition.kind === 'call' ? runStart.definition.switches : undefined;
  return { workflow: run.workflow, version: run.version, steps: lineage.map(({ step }) => step.id) };
}

export function skipAsOff(runStep: RunStep): void {
  const { workspace } = runStep.edit.decision;
  const what = workspace.workflows.get(runStep.edit.run.workflow)?.enabled ? 'step' : 'workflow';
  haltStep(runStep, { status: 'skipped', note: { code: 'not_live', message: `The ${what} was switched off.` } });
}

// Each gate says whether the step may go on. One that says no has ended the step.

export function passesSwitches(runStep: RunStep): boolean {
  if (isSwitchedOn(runStep.edit.decision.workspace, switchesOf(runStep))) return true;
  skipAsOff(runStep);
  return false;
}

export function passesCondition(runStep: RunStep): boolean {
  const holds = runStep.step.if?.evaluate(scopeOf(runStep));
  if (!holds || (holds.ok && holds.value)) return true;
  if (!holds.ok) failStep(runStep, holds);
  else {
    const message = `The condition of step ${runStep.step.id} was not met.`;
    haltStep(runStep, { status: 'skipped', note: { code: 'condition_unmet', message } });
  }
  return false;
}

export function passesExpiry(runStep: RunStep): boolean {
  const expiry = expiryOf(runStep);
  if (!expiry.ok) failStep(runStep, expiry);
  else if (expiry.value && hasExpired(expiry.value)) expire(runStep, expiry.value);
  else return true;
  return false;
}

/** A step whose body has begun before is resumed, and is past its `if`. */
export const passesGates = (runStep: RunStep): boolean =>
  passesSwitches(runStep) &&
  (runStep.seen?.startedAt !== undefined || passesCondition(runStep)) &&
  passesExpiry(runStep);
