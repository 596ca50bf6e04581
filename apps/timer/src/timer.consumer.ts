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
    const [armed, disarmed, snoozed]: [TimerOrder[], Timer[], Timer[]] = [[], [], []];
    const lastOrders = new Map<string, TimerOrder>();
    for (const order of messages) {
      const identity = identityOf(order);
      // A snooze stores nothing, so it must not take the place of an order that does.
      if (!order.snooze || !lastOrders.has(identity)) lastOrders.set(identity, order);
    }
    for (const order of lastOrders.values()) (order.disarm ? disarmed : order.snooze ? snoozed : armed).push(order);
    await deleteTimers(tx, disarmed);
    await insertTimers(tx, armed);
    tx.afterCommit(() => this.timers.stored(armed, disarmed, snoozed));
  }
}
