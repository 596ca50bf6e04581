import { ACTION_REPLAYED, type Command, type Note } from '@morrow/contracts';
import { formatInstant } from '@morrow/time';
import type { Decision } from '../decision.js';
import { definedWorkflow, lineageOf } from '../run/definitions/replay.workflow.js';
import { newRun } from '../start/start-run.js';
import { orderOf } from '../state/collections.js';
import type { Definition } from '../state/source.js';
import { takeUp } from './take-up.js';

export type Replay = Command & { kind: 'replay' };

function definitionOf({ changeSet, workspace }: Decision, { of, action, original }: Replay): Definition {
  const step = of.step.replace(/\..*/, '');
  if (!original?.version) return { kind: 'call', step, action, original };
  const { version } = original;
  const lineage = lineageOf(changeSet.source.version(workspace.name, of.workflow, version)?.stepsById.get(step));
  const switches = { workflow: of.workflow, version, steps: lineage.map(({ id }) => id) };
  return { kind: 'call', step, action, original, switches };
}

/** A new run of one action, with the request and the id that it had. Answers what held it back, if anything did. */
export function startReplay(decision: Decision, command: Replay): Note | undefined {
  const { run: id, of, at, original, credentials } = command;
  const { subject } = of;
  const definition = definitionOf(decision, command);
  const workflow = definedWorkflow(decision, of.workflow, definition);
  if (!workflow) return undefined;
  const data = JSON.stringify({ run: of.run, step: of.step, credentials });
  const event = { id, source: 'morrow', type: ACTION_REPLAYED, subject, time: formatInstant(at), data };
  // It takes its first run's place among events, so every one that was accepted after that run began counts.
  const order = orderOf(original?.startedAt ?? at, Number.MAX_SAFE_INTEGER);
  const edit = newRun(decision, workflow, { event, definition }, { id, version: 0, subject, startedAt: at, order });
  edit.run.notes.push({ code: 'replay', message: `Replays step ${of.step} of the run ${of.run}.` });
  return takeUp(edit, edit.topLevel, original);
}
