import { Injectable } from '@nestjs/common';
import { Logger } from './logger.js';

/** Does a bounded piece of work, and answers how many milliseconds to sleep before the next. */
export type RunOnce = (signal: AbortSignal) => Promise<number>;

export interface Loop {
  /** Ends the sleep. A wake during a pass brings another pass, so none is missed. */
  wake(): void;
}

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5000;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

class RunningLoop implements Loop {
  /** When the pass under way began, or the first of the failed passes before it, by `performance.now()`. */
  busySince?: number;
  private woken = false;
  private endSleep?: () => void;

  constructor(
    readonly name: string,
    private readonly runOnce: RunOnce,
    private readonly logger: Logger,
  ) {}

  readonly wake = (): void => {
    this.woken = true;
    this.endSleep?.();
  };

  async run(signal: AbortSignal): Promise<void> {
    let retryMs = FIRST_RETRY_MS;
    // The first pass may use what `start` returns.
    await this.sleep(0);
    while (!signal.aborted) {
      this.woken = false;
      this.busySince ??= performance.now();
      try {
        const sleepMs = await this.runOnce(signal);
        this.busySince = undefined;
        retryMs = FIRST_RETRY_MS;
        await this.sleep(this.woken || signal.aborted ? 0 : sleepMs);
      } catch (err) {
        if (signal.aborted) return;
        this.logger.error({ err, loop: this.name, retryMs }, 'A background loop failed');
        // Wakes do not shorten this sleep, or a busy producer would spin the loop during an outage.
        const retryAt = performance.now() + retryMs;
        while (!signal.aborted && performance.now() < retryAt) await this.sleep(retryAt - performance.now());
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
  }

  /** Always yields to the event loop, so a loop with endless work starves nothing. */
  private sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      if (ms <= 0) return void setImmediate(resolve);
      const timeout = setTimeout(resolve, Math.min(ms, LONGEST_TIMEOUT_MS));
      this.endSleep = () => {
        this.endSleep = undefined;
        clearTimeout(timeout);
        setImmediate(resolve);
      };
    });
  }
}

/** Runs the background loops of a process. */
@Injectable()
export class Loops {
  private readonly stopping = new AbortController();
  private readonly running = new Map<RunningLoop, Promise<void>>();

  constructor(private readonly logger: Logger) {}

  start(name: string, runOnce: RunOnce): Loop {
    const loop = new RunningLoop(name, runOnce, this.logger);
    this.running.set(loop, loop.run(this.stopping.signal));
    return loop;
  }

  /** The loops that have been trying for longer than `ms` without finishing a pass. */
  stalledFor(ms: number): string[] {
    const before = performance.now() - ms;
    return [...this.running.keys()].filter(({ busySince = Infinity }) => busySince < before).map(({ name }) => name);
  }

  /** Resolves once the passes under way have ended. */
  async stop(): Promise<void> {
    this.stopping.abort();
    for (const loop of this.running.keys()) loop.wake();
    await Promise.all(this.running.values());
  }
}
