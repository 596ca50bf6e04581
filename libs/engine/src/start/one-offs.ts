import type { Command } from '@morrow/contracts';
import type { Decision } from '../decision.js';
import { workflowOf } from '../run/definitions/definition.js';
import type { RunEdit } from '../run/run-edit.js';
import { cutShort, failRun, finishEdit } from '../run/run-end.js';
import { RunScope } from '../run/scope.js';
import { advanceRun } from '../run/steps/flow.js';
import { orderOf } from '../state/collections.js';
import type { Definition } from '../state/source.js';
import { newRun } from './start-run.js';
import { entriesMet } from './triggers.js';

/** A test of a whole workflow shows what its trigger's condition makes of the sample event. */
function checkTrigger(edit: RunEdit): void {
  const { trigger } = edit.workflow;
  const { type } = edit.runStart.event;
  if (trigger.kind === 'schedule' || !trigger.events.some(({ event }) => event === type)) return;
  const met = entriesMet(trigger.events, type, new RunScope(edit));
  const note = { code: 'condition_unmet', message: "The event does not meet the trigger's condition." };
  if (!met.ok) failRun(edit, met);
  else if (met.value.length === 0) cutShort(edit, { status: 'skipped', note });
}

export function startTest(decision: Decision, command: Command & { kind: 'test' }): void {
  const { run: id, document, step, event, send, samples, at } = command;
  const definition: Definition = { kind: 'test', document, step, samples };
  const identity = { id, version: 0, subject: event.subject, startedAt: at, order: orderOf(at, 0), test: { send } };
  const edit = newRun(decision, workflowOf('', definition), { event, definition }, identity);
  if (step === undefined) checkTrigger(edit);
  advanceRun(edit);
  finishEdit(edit);
}
