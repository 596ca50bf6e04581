import { ACTION_BITS, type StepRecord, type Story } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { isAction } from '@morrow/workflow';
import { recordsOf, withRecords, type Records } from '../../state/kept-story.js';
import { runToText } from '../../state/run-text.js';
import type { RunEdit, RunStep } from '../run-edit.js';
import { expiriesOf } from '../steps/expiry.js';
import { actionBits, headOf, runRecord, stepRecord, stepRecords } from './records.js';

/** A run is read and written whole at each change, and a list reads many with their events. */
const LONGEST_KEPT = 8000;

function keepExpiries(runStep: RunStep): void {
  const expiries = runStep.status === 'failed' && runStep.seen?.attempts ? expiriesOf(runStep) : undefined;
  if (!expiries?.ok || expiries.value.length === 0) return;
  runStep.state.expiries = expiries.value.map(({ of, reference, at }) => ({ step: of.step.id, reference, at }));
}

/** The records that cannot be read from the run's top level: those of loop items, of earlier rounds and of removed steps. */
export function keptApart(steps: readonly StepRecord[], topLevel: readonly StepRecord[]): StepRecord[] {
  const keys = steps.length > 0 && new Set(topLevel.map(({ key }) => key));
  return keys ? steps.filter(({ key }) => !keys.has(key)) : [];
}

/** As far as the run itself holds it: all of it, unless it is spilled. */
export function storyOf(edit: RunEdit, changes?: Records): Story {
  const { run, runStart } = edit;
  const { steps, attempts } = recordsOf(run.kept, changes);
  const topLevel = stepRecords(edit.topLevel);
  return {
    run: runRecord(run, runStart.event.id, headOf(edit)),
    event: runStart.event,
    steps: topLevel.concat(keptApart(steps, topLevel)),
    attempts,
  };
}

/** What the edit did that the run's top-level steps do not show. */
export function changesOf(edit: RunEdit): Records {
  const { run, attempts } = edit;
  const items = [...edit.removed];
  for (const runStep of edit.reported.values()) {
    keepExpiries(runStep);
    if (runStep.frame !== run.root) items.push(stepRecord(runStep));
  }
  for (const step of items)
    if (isAction(step.kind)) run.itemActions = (run.itemActions ?? 0) | ACTION_BITS[step.status];
  return { steps: items, attempts };
}

/** With `until`, the run can be resumed up to then. */
export function closeStory(edit: RunEdit, changes: Records, until?: Instant): void {
  const { run, decision } = edit;
  if (run.closed) return;
  const { run: record, event, steps, attempts } = storyOf(edit, changes);
  const [workspace, spilled, last] = [
    decision.workspace.name,
    run.spilled !== undefined,
    { actions: actionBits(edit) },
  ];
  run.closed = true;
  run.kept = undefined;
  const remains = until === undefined ? undefined : { state: runToText(run), until };
  decision.changeSet.log.push({ workspace, run: record, event, steps, attempts, remains, spilled, last });
}

function spill(edit: RunEdit, topLevel: StepRecord[], changes?: Records): void {
  const { run, runStart, decision } = edit;
  const { attempts, steps: items } = recordsOf(run.kept, changes);
  // A step that a move removed may be back, and its last record counts.
  const steps = items.concat(topLevel);
  run.kept = undefined;
  if (run.spilled && steps.length + attempts.length === 0 && !decision.environment.tellsAll) return;
  const record = runRecord(run, runStart.event.id, (run.spilled ??= headOf(edit)));
  decision.changeSet.log.push({ workspace: decision.workspace.name, run: record, steps, attempts, spilled: true });
}

function hasLongStart({ isNew, runStart: { event, definition } }: RunEdit): boolean {
  return isNew && event.data.length + (definition ? JSON.stringify(definition).length : 0) > LONGEST_KEPT;
}

/** The run as text, once whatever of its story is too long to stay in it has gone to the log. */
export function textToStore(edit: RunEdit, changes: Records): string {
  const { run, decision } = edit;
  if (run.closed) return runToText(run);
  if (run.spilled) {
    spill(edit, [...edit.reported.values()].filter(({ frame }) => frame === run.root).map(stepRecord), changes);
    return runToText(run);
  }
  run.kept = withRecords(run.kept ?? '', changes);
  const text = runToText(run);
  if (text.length <= LONGEST_KEPT && !edit.spills && !hasLongStart(edit) && !decision.environment.tellsAll) return text;
  spill(edit, stepRecords(edit.topLevel));
  return runToText(run);
}
