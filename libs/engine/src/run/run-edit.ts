import type { AttemptRecord, RunStatus } from '@morrow/contracts';
import type { Instant, TimeSettings } from '@morrow/time';
import type { Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { Effort } from '../effort.js';
import { definedWorkflow } from '../replay/replay.workflow.js';
import type { Frame, Run } from '../state/run.js';
import type { RunStart } from '../state/source.js';
import type { WorkflowTally } from '../state/tally.js';
import { actionBits, statusOf } from './records.js';
import { RunStep } from './run-step.js';
import { changesOf, closeStory, textToStore } from './story.js';

const frameKey = (loop: Step, indexes: readonly number[]): string => `${loop.id}.${indexes.join('.')}`;

/** The frames of the loop items that the step with this key lies in. */
export function frameKeysOf(workflow: Workflow, key: string): string[] {
  const [id = '', ...rest] = key.split('.');
  const [indexes, keys] = [rest.map(Number), [] as string[]];
  for (let step = workflow.stepsById.get(id)?.parent; step; step = step.parent) {
    if (step.kind === 'loop') keys.push(frameKey(step, indexes.slice(0, indexes.length - keys.length)));
  }
  return keys;
}

/** One run, taken out of the change set to be changed. Nothing is kept until `save`. */
export class RunEdit {
  readonly now: Instant;
  readonly changedFrames = new Set<Frame>();
  readonly reported = new Map<string, RunStep>();
  readonly attempts: AttemptRecord[] = [];
  readonly effort: Effort;
  stepsBegun = 0;
  /** Its history ends with this edit. */
  closes = false;
  private readonly itemFrames = new Map<string, Frame>();
  private readonly statusBefore?: RunStatus;

  constructor(
    readonly decision: Decision,
    readonly run: Run,
    readonly workflow: Workflow,
    readonly runStart: RunStart,
    readonly isNew = false,
  ) {
    this.now = decision.now;
    this.effort = new Effort(decision.changeSet);
    this.statusBefore = isNew ? undefined : statusOf(run);
  }

  static open(decision: Decision, id: string): RunEdit | undefined {
    const { changeSet, workspace } = decision;
    const run = changeSet.run(workspace.name, id);
    const runStart = run && changeSet.runStart(workspace.name, id);
    return run && runStart && RunEdit.of(decision, run, runStart);
  }

  static of(decision: Decision, run: Run, runStart: RunStart): RunEdit | undefined {
    const workflow = runStart.definition
      ? definedWorkflow(decision, run.workflow, runStart.definition)
      : decision.changeSet.source.version(decision.workspace.name, run.workflow, run.version);
    return workflow && new RunEdit(decision, run, workflow, runStart);
  }

  get tally(): WorkflowTally {
    return this.decision.changeSet.tally.of(this.decision.workspace.name, this.run.workflow);
  }

  get settings(): TimeSettings {
    return settingsFor(this.decision.workspace.settings, this.workflow);
  }

  get topLevel(): RunStep[] {
    return this.workflow.steps.map((step) => new RunStep(this, step, this.run.root, []));
  }

  /** The step with this key, if the run has it. */
  runStep(key: string): RunStep | undefined {
    const [id = '', ...indexes] = key.split('.');
    const step = this.workflow.stepsById.get(id);
    const runStep = step && this.runStepOf(step, indexes.map(Number));
    return runStep?.key === key ? runStep : undefined;
  }

  addItem(loop: RunStep, index: number, frame: Frame): void {
    this.itemFrames.set(frameKey(loop.step, [...loop.indexes, index]), frame);
    this.changedFrames.add(frame);
    this.run.openFrames += 1;
    this.run.hasCollections = true;
  }

  /** The top-level steps of every loop item, innermost loops included. Only for what concerns the whole run. */
  itemSteps(): RunStep[] {
    if (!this.run.items) return [];
    for (const [key, frame] of this.decision.collections.frames(this.run.id).all('', 10_000)) {
      if (!this.itemFrames.has(key)) this.itemFrames.set(key, frame);
    }
    return [...this.itemFrames].flatMap(([key, frame]) => {
      const [id = '', ...indexes] = key.split('.');
      const body = this.workflow.stepsById.get(id)?.body;
      if (frame.open === 0 || body?.kind !== 'loop') return [];
      return body.steps.flatMap((step) => this.runStepOf(step, indexes.map(Number)) ?? []);
    });
  }

  save(): void {
    const { run, decision } = this;
    const { changeSet, collections, workspace } = decision;
    changeSet.stepsBegun += this.stepsBegun;
    this.count();
    const changes = changesOf(this);
    const isDone = run.ended && run.busy === 0;
    if (isDone || this.closes) closeStory(this, changes);
    const newStart = this.isNew ? this.runStart : undefined;
    if (isDone) {
      if (run.hasCollections)
        for (const collection of ['frames', 'outputs', 'taken'] as const) collections[collection](run.id).clear();
      changeSet.removeRun(workspace.name, run, newStart);
      return;
    }
    for (const [key, frame] of this.itemFrames) {
      if (this.changedFrames.has(frame)) collections.frames(run.id).put(key, frame);
    }
    const [text, status] = [textToStore(this, changes), run.closed ? undefined : statusOf(run)];
    changeSet.putRun({ workspace: workspace.name, run, runStart: newStart, text, status, actions: actionBits(this) });
  }

  private count(): void {
    const { run, statusBefore } = this;
    const status = statusOf(run);
    if (status === statusBefore) return;
    const { tally } = this;
    if (statusBefore) tally.unfinished(statusBefore, -1);
    else tally.started(run.startedAt);
    if (run.ended) tally.ended(status, run.ended.at);
    else tally.unfinished(status, 1);
  }

  private runStepOf(step: Step, indexes: readonly number[]): RunStep | undefined {
    if (!step.parent) return indexes.length === 0 ? new RunStep(this, step, this.run.root, []) : undefined;
    const inLoop = step.parent.kind === 'loop';
    const parent = this.runStepOf(step.parent, inLoop ? indexes.slice(0, -1) : indexes);
    const frame = inLoop ? this.itemFrame(frameKey(step.parent, indexes)) : parent?.frame;
    return parent && frame && new RunStep(this, step, frame, indexes, parent);
  }

  private itemFrame(key: string): Frame | undefined {
    const frame = this.itemFrames.get(key) ?? this.decision.collections.frames(this.run.id).get(key);
    if (frame) this.itemFrames.set(key, frame);
    return frame;
  }
}

export function settingsFor(settings: TimeSettings, { timezone, dateOrder }: Workflow): TimeSettings {
  if (timezone === undefined && dateOrder === undefined) return settings;
  return { ...settings, timezone: timezone ?? settings.timezone, dateOrder: dateOrder ?? settings.dateOrder };
}
