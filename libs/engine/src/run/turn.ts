import type { AttemptRecord, RunStatus } from '@morrow/contracts';
import type { Instant, TimeSettings } from '@morrow/time';
import type { Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { Effort } from '../effort.js';
import { definedWorkflow } from '../replay/replay.workflow.js';
import type { Frame, Run } from '../state/run.js';
import type { Origin } from '../state/source.js';
import type { WorkflowTally } from '../state/tally.js';
import { Place } from './place.js';
import { actionBits, statusOf } from './records.js';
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

/** One run, taken out of the draft to be changed. Nothing is kept until `save`. */
export class Turn {
  readonly now: Instant;
  readonly changedFrames = new Set<Frame>();
  readonly reported = new Map<string, Place>();
  readonly attempts: AttemptRecord[] = [];
  readonly effort: Effort;
  stepsBegun = 0;
  /** Its history ends with this turn. */
  closes = false;
  private readonly itemFrames = new Map<string, Frame>();
  private readonly statusBefore?: RunStatus;

  constructor(
    readonly decision: Decision,
    readonly run: Run,
    readonly workflow: Workflow,
    readonly origin: Origin,
    readonly isNew = false,
  ) {
    this.now = decision.now;
    this.effort = new Effort(decision.draft);
    this.statusBefore = isNew ? undefined : statusOf(run);
  }

  static open(decision: Decision, id: string): Turn | undefined {
    const { draft, workspace } = decision;
    const run = draft.run(workspace.name, id);
    const origin = run && draft.origin(workspace.name, id);
    return run && origin && Turn.of(decision, run, origin);
  }

  static of(decision: Decision, run: Run, origin: Origin): Turn | undefined {
    const workflow = origin.definition
      ? definedWorkflow(decision, run.workflow, origin.definition)
      : decision.draft.source.version(decision.workspace.name, run.workflow, run.version);
    return workflow && new Turn(decision, run, workflow, origin);
  }

  get tally(): WorkflowTally {
    return this.decision.draft.tally.of(this.decision.workspace.name, this.run.workflow);
  }

  get settings(): TimeSettings {
    return settingsFor(this.decision.workspace.settings, this.workflow);
  }

  get topLevel(): Place[] {
    return this.workflow.steps.map((step) => new Place(this, step, this.run.root, []));
  }

  /** The step with this key, if the run has it. */
  place(key: string): Place | undefined {
    const [id = '', ...indexes] = key.split('.');
    const step = this.workflow.stepsById.get(id);
    const place = step && this.placeOf(step, indexes.map(Number));
    return place?.key === key ? place : undefined;
  }

  addItem(loop: Place, index: number, frame: Frame): void {
    this.itemFrames.set(frameKey(loop.step, [...loop.indexes, index]), frame);
    this.changedFrames.add(frame);
    this.run.openFrames += 1;
    this.run.shelved = true;
  }

  /** The top-level steps of every loop item, innermost loops included. Only for what concerns the whole run. */
  itemPlaces(): Place[] {
    if (!this.run.items) return [];
    for (const [key, frame] of this.decision.shelves.frames(this.run.id).all('', 10_000)) {
      if (!this.itemFrames.has(key)) this.itemFrames.set(key, frame);
    }
    return [...this.itemFrames].flatMap(([key, frame]) => {
      const [id = '', ...indexes] = key.split('.');
      const body = this.workflow.stepsById.get(id)?.body;
      if (frame.open === 0 || body?.kind !== 'loop') return [];
      return body.steps.flatMap((step) => this.placeOf(step, indexes.map(Number)) ?? []);
    });
  }

  save(): void {
    const { run, decision } = this;
    const { draft, shelves, workspace } = decision;
    draft.stepsBegun += this.stepsBegun;
    this.count();
    const changes = changesOf(this);
    const isDone = run.ended && run.busy === 0;
    if (isDone || this.closes) closeStory(this, changes);
    const newOrigin = this.isNew ? this.origin : undefined;
    if (isDone) {
      if (run.shelved) for (const shelf of ['frames', 'outputs', 'taken'] as const) shelves[shelf](run.id).clear();
      draft.removeRun(workspace.name, run, newOrigin);
      return;
    }
    for (const [key, frame] of this.itemFrames) {
      if (this.changedFrames.has(frame)) shelves.frames(run.id).put(key, frame);
    }
    const [text, status] = [textToStore(this, changes), run.closed ? undefined : statusOf(run)];
    draft.putRun({ workspace: workspace.name, run, origin: newOrigin, text, status, actions: actionBits(this) });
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

  private placeOf(step: Step, indexes: readonly number[]): Place | undefined {
    if (!step.parent) return indexes.length === 0 ? new Place(this, step, this.run.root, []) : undefined;
    const inLoop = step.parent.kind === 'loop';
    const parent = this.placeOf(step.parent, inLoop ? indexes.slice(0, -1) : indexes);
    const frame = inLoop ? this.itemFrame(frameKey(step.parent, indexes)) : parent?.frame;
    return parent && frame && new Place(this, step, frame, indexes, parent);
  }

  private itemFrame(key: string): Frame | undefined {
    const frame = this.itemFrames.get(key) ?? this.decision.shelves.frames(this.run.id).get(key);
    if (frame) this.itemFrames.set(key, frame);
    return frame;
  }
}

export function settingsFor(settings: TimeSettings, { timezone, dateOrder }: Workflow): TimeSettings {
  if (timezone === undefined && dateOrder === undefined) return settings;
  return { ...settings, timezone: timezone ?? settings.timezone, dateOrder: dateOrder ?? settings.dateOrder };
}
