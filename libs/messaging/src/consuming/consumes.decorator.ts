import { applyDecorators, UseFilters, type RpcExceptionFilter } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import type { Messages, Topic } from '@morrow/contracts';
import { throwError } from 'rxjs';
import type { Channel, ConsumeOptions } from '../messages/batch.js';

/** Nest would swap a handler's error for a generic one, and the consumer could not tell an outage from poison. */
const keepError: RpcExceptionFilter<unknown> = { catch: (error) => throwError(() => error) };

const consumes = (channel: Channel, options: ConsumeOptions): MethodDecorator =>
  applyDecorators(EventPattern(channel, options) as MethodDecorator, UseFilters(keepError));

/** Marks a controller's method `(batch: Batch<Message>) => Promise<void>` as the handler of an inner topic. */
export const Consumes = <T extends Topic>(topic: T, options: ConsumeOptions<Messages[T]> = {}): MethodDecorator =>
  consumes(topic, options);

/** The same for `Batch<EventRecord>`, from every workspace's public topic. A batch holds one workspace's records. */
export const ConsumesEvents = (options: ConsumeOptions = {}): MethodDecorator => consumes('events', options);
