import { Server, type CustomTransportStrategy, type MessageHandler } from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import type { Bus } from './bus.js';
import type { Batch, Channel, ConsumeOptions } from './messages/batch.js';

/** The Nest transport that feeds the `@Consumes` handlers from a bus, a batch at a time. */
export class BatchTransport extends Server implements CustomTransportStrategy {
  override readonly propagatesEventHandlerErrors = true;

  constructor(private readonly bus: Bus) {
    super();
  }

  listen(started: (error?: unknown) => void): void {
    try {
      for (const [channel, handler] of this.messageHandlers) {
        if (handler.next) throw new Error(`The topic ${channel} has more than one handler.`);
        this.bus.subscribe(
          channel as Channel,
          (batch) => call(handler, batch),
          handler.extras as ConsumeOptions<unknown>,
        );
      }
    } catch (error) {
      return started(error);
    }
    started();
  }

  close(): Promise<void> {
    return this.bus.stopConsuming();
  }

  on(): never {
    throw new Error('The batch transport has no events. Ask the bus for its health.');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }
}

/** Nest hands back a failure as a stream, which a bare `await` would take for success. */
async function call(handler: MessageHandler, batch: Batch<unknown>): Promise<void> {
  const result: unknown = await handler(batch);
  if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
}
