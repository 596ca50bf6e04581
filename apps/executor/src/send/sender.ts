import type { Delivery } from '@morrow/catalog';
import type { Attempt, Outcome } from '@morrow/contracts';
import type { SpanAttributes } from '@morrow/service';

/** Makes the calls of one kind of action. Its methods may throw `Refused`, which ends the step with no retry. */
export interface Sender<Request> {
  /** By endpoint, how many calls it takes at once, where that is fewer than others do. */
  readonly concurrency?: Readonly<Record<string, number>>;
  /** Calls with one endpoint share a queue and a limit. One that is no host and port has a space in its name. */
  endpointOf(request: Request, delivery: Delivery): string;
  /** `permitted`: whether the request may still go out, should connecting take long. */
  send(attempt: Attempt, request: Request, delivery: Delivery, permitted: () => boolean): Promise<Outcome>;
  /** What a trace may show of the request: nothing that could hold a secret or a user's data. */
  traced?(request: Request): SpanAttributes;
  /** Cuts off the calls under way. */
  abort?(): void;
  close?(): void;
}
