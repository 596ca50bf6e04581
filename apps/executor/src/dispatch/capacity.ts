import { Quota } from '@morrow/messaging';
import type { EndpointQueue } from './endpoint.queue.js';

const MIB = 1024 * 1024;
const SHARED_WEIGHT = 64 * MIB;
/** What a queue may hold even when the shared memory is used up, until the total reaches `MOST_WEIGHT`. */
const ASSURED_WEIGHT = 32 * 1024;
const MOST_WEIGHT = 128 * MIB;

/**
 * An executor's connections and memory. The fuller either is, the less of it any one endpoint may take, so endpoints
 * that hang on to their share leave some for the next. The last of both is kept for workspaces that hold little.
 */
export class Capacity {
  running = 0;
  weight = 0;
  private readonly sharedCalls: number;
  private readonly calls: Quota;
  private readonly memory = new Quota(MOST_WEIGHT);

  constructor(private readonly concurrency: number) {
    this.sharedCalls = Math.ceil(concurrency / 1.25);
    this.calls = new Quota(this.sharedCalls);
  }

  /** How many more calls the queue may have under way. Those that want one endpoint share it equally. */
  freeCalls({ workspace, running, endpoint }: Pick<EndpointQueue, 'workspace' | 'running' | 'endpoint'>): number {
    if (!this.calls.allows(workspace, 1)) return 0;
    const fill = this.running / this.sharedCalls;
    const most = Math.min(endpoint.concurrency, fill < 0.25 ? Infinity : fill < 0.5 ? 8 : fill < 0.75 ? 2 : 1);
    const share = Math.ceil(most / Math.max(endpoint.wanting.size, 1));
    const free = [share - running, endpoint.concurrency - endpoint.running, this.concurrency - this.running];
    return Math.max(0, Math.min(...free));
  }

  /** A queue may take another attempt while this is above 0. `planned`: weight that is about to be added to the total. */
  freeWeight(workspace: string, queueWeight: number, planned = 0): number {
    if (!this.memory.allows(workspace, planned + 1)) return 0;
    return Math.max(SHARED_WEIGHT - this.weight - planned, ASSURED_WEIGHT) - queueWeight;
  }

  countCall(queue: EndpointQueue, change: 1 | -1): void {
    for (const holder of [this, queue, queue.endpoint]) holder.running += change;
    this.calls.add(queue.workspace, change);
  }

  weigh(queue: EndpointQueue, weight: number): void {
    queue.weight += weight;
    this.weight += weight;
    this.memory.add(queue.workspace, weight);
  }
}
