import type { Decision } from '../decision.js';
import type { Run } from '../state/run.js';
import type { RunStart } from '../state/source.js';
import { definedWorkflow } from './definitions/replay.workflow.js';
import { RunEdit, statusOf } from './run-edit.js';
import { actionBits } from './story/records.js';
import { changesOf, closeStory, textToStore } from './story/story.js';

export function openRun(decision: Decision, id: string): RunEdit | undefined {
  const { changeSet, workspace } = decision;
  const run = changeSet.run(workspace.name, id);
  const runStart = run && changeSet.runStart(workspace.name, id);
  return run && runStart && editOf(decision, run, runStart);
}

export function editOf(decision: Decision, run: Run, runStart: RunStart): RunEdit | undefined {
  const workflow = runStart.definition
    ? definedWorkflow(decision, run.workflow, runStart.definition)
    : decision.changeSet.source.version(decision.workspace.name, run.workflow, run.version);
  return workflow && new RunEdit(decision, run, workflow, runStart);
}

export function saveRun(edit: RunEdit): void {
  const { run, decision } = edit;
  const { changeSet, collections, workspace } = decision;
  changeSet.stepsBegun += edit.stepsBegun;
  count(edit);
  const changes = changesOf(edit);
  const isDone = run.ended && run.busy === 0;
  if (isDone || edit.closes) closeStory(edit, changes);
  const newStart = edit.isNew ? edit.runStart : undefined;
  if (isDone) {
    if (run.hasCollections)
      for (const collection of ['frames', 'outputs', 'taken'] as const) collections[collection](run.id).clear();
    changeSet.removeRun(workspace.name, run, newStart);
    return;
  }
  for (const [key, frame] of edit.itemFrames) {
    if (edit.changedFrames.has(frame)) collections.frames(run.id).put(key, frame);
  }
  const [text, status] = [textToStore(edit, changes), run.closed ? undefined : statusOf(run)];
  changeSet.putRun({ workspace: workspace.name, run, runStart: newStart, text, status, actions: actionBits(edit) });
}

function count(edit: RunEdit): void {
  const { run, statusBefore } = edit;
  const status = statusOf(run);
  if (status === statusBefore) return;
  const { tally } = edit;
  if (statusBefore) tally.unfinished(statusBefore, -1);
  else tally.started(run.startedAt);
  if (run.ended) tally.ended(status, run.ended.at);
  else tally.unfinished(status, 1);
  tally.on(run.version, Number(!run.ended) - Number(statusBefore !== undefined));
}
