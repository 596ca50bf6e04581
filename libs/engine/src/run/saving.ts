import { ACTION_REPLAYED } from '@morrow/contracts';
import type { Decision } from '../decision.js';
import { hasJoined, type Run } from '../state/run.js';
import type { RunStart } from '../state/source.js';
import { numbered } from './definitions/numbering.js';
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

export function editOf(decision: Decision, run: Run, runStart: RunStart, isNew = false): RunEdit | undefined {
  const workflow = runStart.definition
    ? definedWorkflow(decision, run.workflow, runStart.definition)
    : decision.changeSet.source.version(decision.workspace.name, run.workflow, run.version);
  return workflow && new RunEdit(decision, run, numbered(workflow, run.numbering), runStart, isNew);
}

const isResumable = ({ run, runStart, closes }: RunEdit): boolean =>
  run.ended?.status === 'completed_with_errors' &&
  !run.closed &&
  !closes &&
  !run.test &&
  runStart.event.type !== ACTION_REPLAYED;

export function saveRun(edit: RunEdit): void {
  const { run, decision } = edit;
  const { changeSet, collections, workspace } = decision;
  changeSet.stepsBegun += edit.stepsBegun;
  count(edit);
  const changes = changesOf(edit);
  const isDone = run.ended && run.busy === 0;
  const until = isDone && isResumable(edit) ? decision.inLogUntil : undefined;
  const wasDeleted = edit.closes || run.closed;
  if (isDone || edit.closes) closeStory(edit, changes, until);
  const newStart = edit.isNew ? edit.runStart : undefined;
  for (const [key, frame] of isDone && until === undefined ? [] : edit.itemFrames) {
    if (edit.changedFrames.has(frame)) collections.frames(run.id).put(key, frame);
  }
  if (isDone) {
    for (const collection of run.hasCollections ? collections.ofRun(run.id) : []) {
      if (until === undefined) collection.clear();
      else collection.expire(until);
    }
    const joined = hasJoined(run) ? collections.joined(run.id) : undefined;
    if (wasDeleted) joined?.clear();
    else joined?.expire(decision.inLogUntil);
    changeSet.removeRun(workspace.name, run, newStart);
    return;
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
