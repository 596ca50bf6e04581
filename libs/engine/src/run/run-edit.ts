import type { AttemptRecord, Note, RunStatus, StepRecord, StepStatus } from '@morrow/contracts';
import type { JsonObject } from '@morrow/json';
import type { Instant, TimeSettings } from '@morrow/time';
import type { Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { Effort } from '../effort.js';
import type { Frame, Run, StepState } from '../state/run.js';
import type { RunStart } from '../state/source.js';
import type { WorkflowTally } from '../state/tally.js';

export const statusOf = (run: Run): RunStatus => run.ended?.status ?? (run.busy > 0 ? 'running' : 'waiting');

const frameKey = (loop: Step, indexes: readonly number[]): string => `${loop.id}.${indexes.join('.')}`;

/** The frames of the loop items that the step with this key lies in. */
export function frameKeysOf(workflow: Workflow, key: string): string[] {
  const [id = '', ...rest] = key.split('.');
  const [indexes, keys] = [rest.map(Number), [] as string[]];
  for (let step = workflow.stepsById.get(id)?.parent; step; step = step.parent) {
    if (step.kind === 'loop') keys.push(frameKey(step, indexes));
    if (step.kind === 'loop' || step.kind === 'repeat') indexes.pop();
  }
  return keys;
}

/** One run, taken out of the change set to be changed. Nothing is kept until `saveRun`. */
export class RunEdit {
  readonly now: Instant;
  readonly changedFrames = new Set<Frame>();
  readonly reported = new Map<string, RunStep>();
  readonly attempts: AttemptRecord[] = [];
  /** The last records of the steps that a move or a new round has taken from the run. */
  readonly removed: StepRecord[] = [];
  readonly effort: Effort;
  stepsBegun = 0;
  /** Its history ends with this edit. */
  closes = false;
  /** Its story goes to the log from now on, however short it is. */
  spills = false;
  /** The events that it has collected, once they have been read. */
  collected?: JsonObject[];
  readonly itemFrames = new Map<string, Frame>();
  readonly statusBefore?: RunStatus;
  private hasAllFrames = false;

  constructor(
    readonly decision: Decision,
    readonly run: Run,
    public workflow: Workflow,
    readonly runStart: RunStart,
    readonly isNew = false,
  ) {
    this.now = decision.now;
    this.effort = new Effort(decision.changeSet);
    this.statusBefore = isNew ? undefined : statusOf(run);
  }

  get tally(): WorkflowTally {
    return this.decision.changeSet.tally.of(this.decision.workspace.name, this.run.workflow);
  }

  get settings(): TimeSettings {
    return settingsFor(this.decision.workspace.settings, this.workflow);
  }

  /** What `later` counts from: the start of the run, or the close of its collection. */
  get stepsBeganAt(): Instant {
    const [first] = this.workflow.steps;
    return (first?.kind === 'collect' ? this.run.root.steps[first.ordinal]?.passedAt : undefined) ?? this.run.startedAt;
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

  /** For a loop that has ended, and will begin anew. */
  removeItems({ step, indexes, seen }: RunStep): void {
    const { count = 0, started = 0 } = seen?.loop ?? {};
    for (let index = 0; index < started; index++) {
      const key = frameKey(step, [...indexes, index]);
      this.itemFrames.delete(key);
      this.decision.collections.frames(this.run.id).remove(key);
    }
    this.run.items = (this.run.items ?? 0) - count;
  }

  /** The frames of all loop items. Only for what concerns the whole run. */
  allFrames(): ReadonlyMap<string, Frame> {
    if (!this.run.items || this.hasAllFrames) return this.itemFrames;
    for (const [key, frame] of this.decision.collections.frames(this.run.id).all('', 10_000)) {
      if (!this.itemFrames.has(key)) this.itemFrames.set(key, frame);
    }
    this.hasAllFrames = true;
    return this.itemFrames;
  }

  /** The top-level steps of every unfinished loop item, innermost loops included. */
  itemSteps(): RunStep[] {
    return [...this.allFrames()].flatMap(([key, frame]) => {
      const [id = '', ...indexes] = key.split('.');
      const body = this.workflow.stepsById.get(id)?.body;
      if (frame.open === 0 || body?.kind !== 'loop') return [];
      return body.steps.flatMap((step) => this.runStepOf(step, indexes.map(Number)) ?? []);
    });
  }

  private runStepOf(step: Step, indexes: readonly number[]): RunStep | undefined {
    if (!step.parent) return indexes.length === 0 ? new RunStep(this, step, this.run.root, []) : undefined;
    const { kind } = step.parent;
    const parent = this.runStepOf(step.parent, kind === 'loop' || kind === 'repeat' ? indexes.slice(0, -1) : indexes);
    if (kind !== 'loop') return parent?.child(step);
    const frame = this.itemFrame(frameKey(step.parent, indexes));
    return parent && frame && new RunStep(this, step, frame, indexes, parent);
  }

  private itemFrame(key: string): Frame | undefined {
    const frame = this.itemFrames.get(key) ?? this.decision.collections.frames(this.run.id).get(key);
    if (frame) this.itemFrames.set(key, frame);
    return frame;
  }
}

const ownSettings = new WeakMap<Workflow, [given: TimeSettings, own: TimeSettings]>();

/** The same object each time, since readings are remembered by it. */
export function settingsFor(settings: TimeSettings, workflow: Workflow): TimeSettings {
  const { timezone, dateOrder } = workflow;
  if (timezone === undefined && dateOrder === undefined) return settings;
  const known = ownSettings.get(workflow);
  if (known?.[0] === settings) return known[1];
  const own = { ...settings, timezone: timezone ?? settings.timezone, dateOrder: dateOrder ?? settings.dateOrder };
  ownSettings.set(workflow, [settings, own]);
  return own;
}

const MAX_NOTES = 20;

export const hasEnded = (status: StepStatus): boolean =>
  status !== 'pending' && status !== 'delayed' && status !== 'in_progress';

export const childrenOf = ({ body }: Step): Step[] => ('steps' in body ? body.steps : []);

/** A step and all that it holds, in document order. */
export const stepsWithin = (step: Step): Step[] => [step, ...childrenOf(step).flatMap(stepsWithin)];

/** The same for steps of a run, with those of every loop item. */
export const everyStep = (list: readonly RunStep[]): RunStep[] =>
  list.flatMap((runStep) => [runStep, ...everyStep(runStep.children), ...runStep.items.flatMap(everyStep)]);

/** The steps directly inside a block or a repeat, which share its frame. A loop's are in frames of their own. */
export const childrenInFrame = (step: Step): Step[] => (step.kind === 'loop' ? [] : childrenOf(step));

/** How many of these steps, and of those inside them, share their frame. */
export const countInFrame = (steps: readonly Step[]): number =>
  steps.reduce((sum, step) => sum + 1 + countInFrame(childrenInFrame(step)), 0);

/** A step of one run, and of one item or round if it is in a loop or a repeat. */
export class RunStep {
  readonly key: string;

  constructor(
    readonly edit: RunEdit,
    readonly step: Step,
    readonly frame: Frame,
    readonly indexes: readonly number[],
    readonly parent?: RunStep,
  ) {
    this.key = indexes.length === 0 ? step.id : `${step.id}.${indexes.join('.')}`;
  }

  /** For reading. Undefined until the step has been reached. */
  get seen(): Readonly<StepState> | undefined {
    return this.frame.steps[this.step.ordinal];
  }

  get status(): StepStatus {
    return this.seen?.status ?? 'pending';
  }

  /** For changing: the frame will be stored again. */
  get state(): StepState {
    this.edit.changedFrames.add(this.frame);
    return (this.frame.steps[this.step.ordinal] ??= { status: 'pending', notes: [] });
  }

  /** Those that share its frame. A repeat's are of its newest round. */
  get children(): RunStep[] {
    return childrenInFrame(this.step).map((step) => this.child(step));
  }

  child(step: Step): RunStep {
    const indexes =
      this.step.kind === 'repeat' ? [...this.indexes, Math.max(0, (this.seen?.repeat?.begun ?? 0) - 1)] : this.indexes;
    return new RunStep(this.edit, step, this.frame, indexes, this);
  }

  /** The outermost repeat around it in its frame. */
  get repeatAround(): RunStep | undefined {
    const { parent } = this;
    if (parent?.frame !== this.frame) return undefined;
    return parent.repeatAround ?? (parent.step.kind === 'repeat' ? parent : undefined);
  }

  /** Its key without the rounds, so that each round's output takes the place of the last. */
  get outputKey(): string {
    const { repeatAround } = this;
    return repeatAround ? [this.step.id, ...repeatAround.indexes].join('.') : this.key;
  }

  /** The steps of each item that a loop has started. It reads all the frames of the run. */
  get items(): RunStep[][] {
    const { edit, step, seen } = this;
    if (step.body.kind !== 'loop' || !seen?.loop) return [];
    const { steps } = step.body;
    return Array.from({ length: seen.loop.started }, (_, index) => [...this.indexes, index]).flatMap((indexes) => {
      const frame = edit.allFrames().get(frameKey(step, indexes));
      return frame ? [steps.map((child) => new RunStep(edit, child, frame, indexes, this))] : [];
    });
  }

  /** This step and the blocks around it, innermost first. */
  get lineage(): RunStep[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  setStatus(status: StepStatus): void {
    // Steps in a delayed block show its status and its time.
    const shownInside = status === 'delayed' || this.status === 'delayed';
    this.state.status = status;
    this.report(shownInside);
  }

  /** A long-lived step keeps its first note and its newest ones. */
  note(note: Note): void {
    const { notes } = this.state;
    if (notes.push({ code: note.code, message: note.message }) > MAX_NOTES) notes.splice(1, 1);
    this.report(false);
  }

  report(withChildren: boolean): void {
    this.edit.reported.set(this.key, this);
    if (withChildren) for (const child of this.children) if (!hasEnded(child.status)) child.report(true);
  }
}
