import { Injectable } from '@nestjs/common';
import type { Timer } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { mustHearAll, type Input } from '@morrow/engine';
import { guardAgainstCrash, letterIdOf } from '@morrow/messaging';
import { Logger } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { Decider } from '../deciding/decider.service.js';

type Found = Input<'due' | 'catchUp'>;

interface Outcome<I> {
  /** Their rows stay, and hold up no other. */
  failed: I[];
  /** An event has yet to reach some of its runs, so the timers that listen were left from there on. */
  isBehind: boolean;
}

const waitsForEvents = (input: Found): boolean => input.kind === 'due' && mustHearAll(input);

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

  /** With `caughtUpTo` the timers listen for events, and are of one workspace. */
  fire(timers: readonly Timer[], caughtUpTo?: Instant): Promise<Outcome<Input<'due'>>> {
    return this.apply(
      timers.map((timer): Input<'due'> => ({ kind: 'due', workspace: timer.workspace, timer, caughtUpTo })),
    );
  }

  async apply<I extends Found>(inputs: readonly I[]): Promise<Outcome<I>> {
    const outcome: Outcome<I> = { failed: [], isBehind: false };
    await this.decider.commit<'due' | 'catchUp'>(inputs, {
      work: async (whole, load) => {
        const part = outcome.isBehind ? whole.filter((input) => !waitsForEvents(input)) : whole;
        if (part.length > 0 && (await this.guarded(part, load))) outcome.isBehind = true;
      },
      onFault: (input, err) => {
        this.logger.error({ err, input }, 'A timer could not be handled');
        outcome.failed.push(input as I);
      },
    });
    return outcome;
  }

  /** A timer that was due before this process started may be why the last one ended. */
  private async guarded(part: readonly Found[], load: number): Promise<boolean> {
    const old = part.flatMap((input) =>
      input.kind === 'due' && input.timer.dueAt < this.startedAt
        ? letterIdOf('timers', `${input.workspace}/${input.timer.id}/${input.timer.generation}`)
        : [],
    );
    let isBehind = false;
    const share = async (isSuspect: boolean): Promise<void> => {
      const { behind } = await this.decider.share(part, isSuspect ? Infinity : load);
      isBehind = part.some(({ workspace }) => behind.has(workspace));
    };
    await (old.length > 0 ? guardAgainstCrash(this.database, old, share) : share(false));
    return isBehind;
  }
}
