import type { Timer } from '@morrow/contracts';
import { isTransient } from '@morrow/database';
import { Logger } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { Decider } from '../deciding/decider.service.js';

/** Rings alarms straight from their rows, with no message. */
@Injectable()
export class Ringer {
  constructor(
    private readonly decider: Decider,
    private readonly logger: Logger,
  ) {}

  /** Gives the alarms that could not be handled. They stay stored, and hold up no other. */
  async ring(timers: readonly Timer[], caughtUp: boolean): Promise<Timer[]> {
    try {
      await this.decider.commit(timers.map((timer) => ({ kind: 'due', workspace: timer.workspace, timer, caughtUp })));
      return [];
    } catch (err) {
      if (isTransient(err)) throw err;
      if (timers.length === 1) {
        this.logger.error({ err, alarm: timers[0] }, 'An alarm could not be handled');
        return [...timers];
      }
      const half = timers.length >> 1;
      return [
        ...(await this.ring(timers.slice(0, half), caughtUp)),
        ...(await this.ring(timers.slice(half), caughtUp)),
      ];
    }
  }
}
