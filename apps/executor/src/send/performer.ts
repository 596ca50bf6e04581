import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import type { Delivery } from '@morrow/catalog';
import type { ActionRequest, Attempt, Outcome } from '@morrow/contracts';
import { Logger, Settings, Tracing } from '@morrow/service';
import { inSpan } from './attempt.span.js';
import { failure, Refused } from './failure.js';
import type { Sender } from './sender.js';
import { SENDERS } from './senders.js';

const NOWHERE = 'no endpoint';

/** Sends one attempt by the sender of its kind. A permit has none, and sends nothing. */
@Injectable()
export class Performer {
  private known?: Map<string, Sender<ActionRequest>>;

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
    private readonly tracing: Tracing,
    private readonly providers: ModuleRef,
  ) {}

  private get senders(): Map<string, Sender<ActionRequest>> {
    return (this.known ??= new Map(Object.entries(SENDERS).map(([kind, type]) => [kind, this.providers.get(type)])));
  }

  /** Each workspace has a queue of its own for an endpoint. */
  queueOf({ workspace, request }: Attempt, delivery: Delivery | undefined): string {
    try {
      return `${workspace}/${(delivery && this.senders.get(request.kind)?.endpointOf(request, delivery)) ?? NOWHERE}`;
    } catch (error) {
      // It is refused again when its turn comes, and that is its outcome.
      if (error instanceof Refused) return `${workspace}/${NOWHERE}`;
      throw error;
    }
  }

  concurrencyOf(endpoint: string): number {
    const limits = [...this.senders.values()].map(({ concurrency }) => concurrency?.[endpoint] ?? Infinity);
    return Math.min(this.settings.endpointConcurrency, ...limits);
  }

  /** Never rejects. */
  perform(attempt: Attempt, delivery: Delivery, permitted: () => boolean): Promise<Outcome> {
    const { request } = attempt;
    if (request.kind === 'permit') return Promise.resolve({ kind: 'done' });
    const { tracer } = this.tracing;
    if (!tracer) return this.send(attempt, delivery, permitted);
    const shown = this.senders.get(request.kind)?.traced?.(request);
    return inSpan(tracer, attempt, shown, (traced) => this.send(traced, delivery, permitted));
  }

  private async send(attempt: Attempt, delivery: Delivery, permitted: () => boolean): Promise<Outcome> {
    const { request } = attempt;
    try {
      const sender = this.senders.get(request.kind);
      if (!sender) return failure('not_configured', `This executor cannot send "${request.kind}".`, true);
      return await sender.send(attempt, request, delivery, permitted);
    } catch (error) {
      if (error instanceof Refused) return failure(error.code, error.message, false);
      // Only where it happened is logged: the message of an unforeseen error could quote a secret.
      const { name, stack } = error as Error;
      const frames = stack?.split('\n').filter((line) => line.startsWith('    at '));
      this.logger.error({ run: attempt.run, step: attempt.step, name, frames }, 'An attempt could not be made');
      return failure('internal', 'The attempt could not be made. The log of the executor says where it failed.', true);
    }
  }

  /** Cuts off the calls under way. */
  abort(): void {
    for (const sender of this.senders.values()) sender.abort?.();
  }

  close(): void {
    this.abort();
    for (const sender of this.senders.values()) sender.close?.();
  }
}
