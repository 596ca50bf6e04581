import type { Timer, TimerOrder } from '@morrow/contracts';
import { type Batch, Consumes } from '@morrow/messaging';
import { Controller } from '@nestjs/common';
import { identityOf } from './position.js';
import { TimerService } from './timer.service.js';
import { deleteTimers, insertTimers } from './timer.store.js';

@Controller()
export class TimerConsumer {
  constructor(private readonly timers: TimerService) {}

  /** A timer that is armed again after it was disarmed just fires, and the resolver ignores it. */
  @Consumes('timers')
  async obey({ messages, tx }: Batch<TimerOrder>): Promise<void> {
    const armed: Timer[] = [];
    const disarmed: Timer[] = [];
    const lastOrders = new Map(messages.map((order) => [identityOf(order), order]));
    for (const order of lastOrders.values()) (order.disarm ? disarmed : armed).push(order);
    await deleteTimers(tx, disarmed);
    await insertTimers(tx, armed);
    tx.afterCommit(() => this.timers.stored(armed, disarmed));
  }
}
