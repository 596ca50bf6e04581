import type { Note, StepStatus } from '@morrow/contracts';
import type { Step } from '@morrow/workflow';
import type { Frame, StepState } from '../state/run.js';
import type { RunEdit } from './run-edit.js';

const MAX_NOTES = 20;

export const hasEnded = (status: StepStatus): boolean =>
  status !== 'pending' && status !== 'delayed' && status !== 'in_progress';

export const childrenOf = ({ body }: Step): Step[] => ('steps' in body ? body.steps : []);

/** How many of these steps, and of those inside them, share their frame. */
export const countInFrame = (steps: readonly Step[]): number =>
  steps.reduce((sum, { body }) => sum + 1 + (body.kind === 'block' ? countInFrame(body.steps) : 0), 0);

/** A step of one run, and of one item if it is in a loop. */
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

  /** The steps directly inside a block. A loop's are in frames of their own. */
  get children(): RunStep[] {
    const { body } = this.step;
    if (body.kind !== 'block') return [];
    return body.steps.map((step) => new RunStep(this.edit, step, this.frame, this.indexes, this));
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
    if (withChildren) for (const child of this.children) child.report(true);
  }
}
