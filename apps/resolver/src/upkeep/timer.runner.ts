import { Injectable } from '@nestjs/common';
import type { Timer } from '@morrow/contracts';
import { Database } from '@morrow/database';
import type { Input } from '@morrow/engine';
import { guardAgainstCrash, letterIdOf } from '@morrow/messaging';
import { Logger } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { Decider } from '../deciding/decider.service.js';

type Found = Input<'due' | 'catchUp'>;

/** Applies inputs that were found in rows, with no message. */
@Injectable()
export class TimerRunner {
  private readonly startedAt: Instant;

  constructor(
    private readonly database: Database,
    private readonly decider: Decider,
    private readonly logger: Logger,
  ) {
    this.startedAt = database.now();
  }

  /** Gives the timers that could not be handled. */
  async fire(timers: readonly Timer[], caughtUpTo?: Instant): Promise<Timer[]> {
    const inputs = timers.map((timer): Input<'due'> => ({
      kind: 'due',
      workspace: timer.workspace,
      timer,
      caughtUpTo,
    }));
    return (await this.apply(inputs)).map(({ timer }) => timer);
  }

  /** Gives the inputs that could not be handled. Their rows stay, and hold up no other. */
  async apply<I extends Found>(inputs: readonly I[]): Promise<I[]> {
    const failed: I[] = [];
    await this.decider.commit<'due' | 'catchUp'>(inputs, {
      work: (part, load) => this.guarded(part, load),
      onFault: (input, err) => {
        this.logger.error({ err, input }, 'A timer could not be handled');
        failed.push(input as I);
      },
    });
    return failed;
  }

  /** A timer that was due before this process started may be why the last one ended. */
  private guarded(part: readonly Found[], load: number): Promise<unknown> {
    const old = part.flatMap((input) =>
      input.kind === 'due' && input.timer.dueAt < this.startedAt
        ? letterIdOf('timers', `${input.workspace}/${input.timer.id}/${input.timer.generation}`)
        : [],
    );
    const share = async (isSuspect: boolean): Promise<void> =>
      void (await this.decider.share(part, isSuspect ? Infinity : load));
    return old.length > 0 ? guardAgainstCrash(this.database, old, share) : share(false);
  }
}
