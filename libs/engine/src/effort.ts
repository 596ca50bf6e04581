import { workDone } from '@morrow/workflow';
import type { ChangeSet } from './state/change-set.js';

/** Each takes about a quarter of a second at most. */
const SLICE = { units: 1_000_000, size: 2 * 1024 * 1024 };

/** The work that has been done since this was made. It is counted, so it repeats exactly. */
export class Effort {
  private readonly unitsBefore = workDone();
  private readonly sizeBefore: number;

  constructor(private readonly changeSet: Pick<ChangeSet, 'size'> = { size: 0 }) {
    this.sizeBefore = changeSet.size;
  }

  /** Of templates and conditions. */
  get units(): number {
    return workDone() - this.unitsBefore;
  }

  /** By how much the change set has grown. */
  get size(): number {
    return this.changeSet.size - this.sizeBefore;
  }

  /** Whatever can wait should now be left to a later decision. */
  get isSpent(): boolean {
    return this.units > SLICE.units || this.size > SLICE.size;
  }
}
