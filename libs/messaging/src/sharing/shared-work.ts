import { isTransient } from '@morrow/database';
import { Unavailable } from '../errors.js';

/** Work that takes longer than this no longer keeps the next from starting beside it. */
const PATIENCE_MS = 50;
const MOST_AT_ONCE = 2;

interface Waiting<Call, Answer> {
  call: Call;
  load: number;
  signal?: AbortSignal;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/**
 * Calls that arrive while work is under way share the next, first come first served. A lone call never waits.
 * If shared work fails for a reason other than an outage, each call is tried alone.
 */
export class SharedWork<Call, Answer> {
  private readonly waiting: Waiting<Call, Answer>[] = [];
  private running = 0;
  private isPatient = false;

  /** `work` gives the answers in the order of the calls. */
  constructor(private readonly work: (calls: Call[]) => Promise<Answer[]>) {}

  /** `load` is the call's part of what can be done at once: with 1 it goes alone. One whose signal aborts is not begun. */
  run(call: Call, load: number, signal?: AbortSignal): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ call, load, signal, resolve, reject }) === 1) queueMicrotask(() => this.next());
    });
  }

  private next(): void {
    while (this.waiting[0]?.signal?.aborted) this.waiting.shift()?.reject(new Unavailable('The caller has stopped.'));
    if (this.waiting.length === 0 || this.isPatient || this.running === MOST_AT_ONCE) return;
    let load = 0;
    const beyond = this.waiting.findIndex((each) => (load += each.load) > 1);
    void this.share(this.waiting.splice(0, beyond < 0 ? Infinity : Math.max(beyond, 1)));
  }

  private async share(group: Waiting<Call, Answer>[]): Promise<void> {
    this.running += 1;
    this.isPatient = true;
    let isOverdue = false;
    const patience = setTimeout(() => {
      isOverdue = true;
      this.isPatient = false;
      this.next();
    }, PATIENCE_MS);
    try {
      const answers = await this.work(group.map(({ call }) => call));
      group.forEach((each, index) => each.resolve(answers[index] as Answer));
    } catch (error) {
      if (group.length === 1 || isTransient(error)) for (const each of group) each.reject(error);
      else this.waiting.unshift(...group.map((each) => ({ ...each, load: Infinity })));
    }
    clearTimeout(patience);
    if (!isOverdue) this.isPatient = false;
    this.running -= 1;
    this.next();
  }
}
