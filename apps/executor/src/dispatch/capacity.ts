import type { Lane } from './lane.js';

const MIB = 1024 * 1024;
const SHARED_WEIGHT = 64 * MIB;
/** What a lane may hold even when the shared memory is used up, until the total reaches `MOST_WEIGHT`. */
const ASSURED_WEIGHT = 32 * 1024;
const MOST_WEIGHT = 128 * MIB;

/**
 * An executor's connections and memory. The fuller either is, the less of it any one endpoint may take, so endpoints
 * that hang on to their share leave some for the next.
 */
export class Capacity {
  running = 0;
  weight = 0;

  constructor(private readonly concurrency: number) {}

  /** How many more calls the lane may have under way. */
  freeCalls(lane: Pick<Lane, 'running' | 'concurrency'>): number {
    const fill = this.running / this.concurrency;
    const share = fill < 0.25 ? lane.concurrency : fill < 0.5 ? 8 : fill < 0.75 ? 2 : 1;
    return Math.max(0, Math.min(Math.min(share, lane.concurrency) - lane.running, this.concurrency - this.running));
  }

  /** A lane may take another attempt while this is above 0. `planned`: weight that is about to be added to the total. */
  freeWeight(laneWeight: number, planned = 0): number {
    const total = this.weight + planned;
    return total >= MOST_WEIGHT ? 0 : Math.max(SHARED_WEIGHT - total, ASSURED_WEIGHT) - laneWeight;
  }
}
