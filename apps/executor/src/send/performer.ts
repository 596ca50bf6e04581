import type { Delivery } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import { Logger, Settings, Tracing } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { inSpan } from './attempt.span.js';
import { failure, Refused } from './failure.js';
import { HttpSender } from './http.sender.js';
import { KafkaSender } from './kafka.sender.js';
import { MailSender } from './mail.sender.js';
import { MAIL_CONCURRENCY } from './mail.transport.js';

/** Endpoints that are not a host and port have a space in their name, which no host has. */
const MAIL = 'mail server';
const NOWHERE = 'no endpoint';

/** Sends one attempt by the means that its request calls for. */
@Injectable()
export class Performer {
  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
    private readonly tracing: Tracing,
    private readonly http: HttpSender,
    private readonly mail: MailSender,
    private readonly kafka: KafkaSender,
  ) {}

  /** Each workspace has a queue of its own for an endpoint. */
  queueOf({ workspace, request }: Attempt, delivery: Delivery | undefined): string {
    return `${workspace}/${this.endpointOf(request, delivery)}`;
  }

  private endpointOf(request: Attempt['request'], delivery: Delivery | undefined): string {
    if (request.kind === 'permit') return NOWHERE;
    if (request.kind === 'email') return MAIL;
    if (request.kind === 'kafka') return `topic ${encodeURIComponent(request.topic).slice(0, 256)}`;
    try {
      return delivery ? this.http.target(request, delivery).endpoint : NOWHERE;
    } catch (error) {
      // It is refused again when its turn comes, and that is its outcome.
      if (error instanceof Refused) return NOWHERE;
      throw error;
    }
  }

  concurrencyOf(endpoint: string): number {
    return Math.min(this.settings.endpointConcurrency, endpoint === MAIL ? MAIL_CONCURRENCY : Infinity);
  }

  /** Never rejects. `permitted`: whether the request may still go out, should connecting take long. */
  perform(attempt: Attempt, delivery: Delivery, permitted: () => boolean): Promise<Outcome> {
    const { tracer } = this.tracing;
    if (!tracer || attempt.request.kind === 'permit') return this.send(attempt, delivery, permitted);
    return inSpan(tracer, attempt, (traced) => this.send(traced, delivery, permitted));
  }

  private async send(attempt: Attempt, delivery: Delivery, permitted: () => boolean): Promise<Outcome> {
    const { request } = attempt;
    if (request.kind === 'permit') return { kind: 'done' };
    try {
      if (request.kind === 'http') return await this.http.send(attempt, request, delivery, permitted);
      if (request.kind === 'email') return await this.mail.send(attempt.actionId, request, delivery);
      return await this.kafka.send(attempt, request, delivery);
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
    this.http.abort();
    this.mail.abort();
  }

  close(): void {
    this.abort();
    this.mail.close();
  }
}
