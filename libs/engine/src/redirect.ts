import type { Attempt, Trigger } from '@morrow/contracts';
import { actionOf } from '@morrow/workflow';
import { decide, type Input } from './decide.js';
import { NO_ENVIRONMENT, type Environment } from './decision.js';
import { Effort } from './effort.js';
import { ChangeSet } from './state/change-set.js';
import { SUBJECTS } from './state/collections.js';
import { MemoryStore } from './state/memory.store.js';
import type { Workspace } from './workspace.js';

const redirecting = ({ workflows }: Workspace, { starts }: Trigger): Trigger['starts'] =>
  starts.filter(({ workflow }) => workflows.get(workflow)?.workflow.steps.some(({ kind }) => kind === 'redirect'));

export const mayRedirect = (workspace: Workspace, trigger: Trigger): boolean =>
  redirecting(workspace, trigger).length > 0;

/**
 * The address to which a trigger's runs will redirect. The answer cannot wait for the resolver, so the runs are
 * played here on a change set that is thrown away, with every action before the redirect taken to succeed.
 */
export function redirectFor(
  workspace: Workspace,
  trigger: Trigger,
  subjectAttributes: string | undefined,
): string | undefined {
  const { name } = workspace;
  const { acceptedAt: now, event } = trigger;
  const changeSet = new ChangeSet(new MemoryStore((workflow) => workspace.workflows.get(workflow)?.workflow));
  if (event.subject !== undefined && subjectAttributes !== undefined) {
    changeSet.change(name, SUBJECTS).entries.set(event.subject, { value: subjectAttributes });
  }
  let count = 0;
  const environment: Environment = { ...NO_ENVIRONMENT, newId: () => `preview-${count++}`, tellsAll: true };
  const succeed = ({ run, step, number }: Attempt): Input => ({
    kind: 'result',
    workspace: name,
    result: { workspace: name, run, step, number, beganAt: now, endedAt: now, outcome: { kind: 'rendered' } },
  });
  const inputs: Input[] = [
    { kind: 'trigger', workspace: name, trigger: { ...trigger, starts: redirecting(workspace, trigger) } },
  ];
  const unpaused = workspace.pauses ? { ...workspace, pauses: undefined } : workspace;
  const effort = new Effort();
  for (const input of inputs) {
    if (effort.isSpent) break;
    decide(changeSet, unpaused, input, now, environment);
    for (const { action } of changeSet.log.splice(0).flatMap(({ attempts }) => attempts)) {
      const definition = actionOf(action.request.kind);
      const effect = definition.callsOut ? undefined : definition.effect(action.request);
      if (effect?.kind === 'redirect') return effect.url;
    }
    inputs.push(...changeSet.attempts.splice(0).map(succeed));
  }
  return undefined;
}
