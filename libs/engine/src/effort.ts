import { workDone } from '@morrow/workflow';

/** About a quarter of a second. */
const SLICE_UNITS = 1_000_000;

/** The work that templates and conditions have taken since this was made. It is counted, so it repeats exactly. */
export class Effort {
  private readonly before = workDone();

  get units(): number {
    return workDone() - this.before;
  }

  /** Whatever can wait should now be left to a later decision. */
  get isSpent(): boolean {
    return this.units > SLICE_UNITS;
  }
}
