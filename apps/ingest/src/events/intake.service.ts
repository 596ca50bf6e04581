import { Injectable } from '@nestjs/common';
import { Catalog, type CatalogView } from '@morrow/catalog';
import { newId, type Acceptance, type Trigger } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { interestIn, mayRedirect, redirectFor, route, type Workspace } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { Limits, Metrics, Problem, Tracing } from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { Counter } from 'prom-client';
import { AcceptanceClock } from './acceptance.clock.js';
import { endAcceptances, startAcceptance } from './acceptance.span.js';
import { stamp, type Arrival } from './event.reader.js';
import type { Accepted } from './events.schema.js';
import { readSubject } from './subject.store.js';
import { UnroutedEvents } from './unrouted.service.js';

const DEADLINE_MS = 8000;

/** One request's time, and the catalog that it goes by. */
export interface Intake {
  deadline: number;
  view: CatalogView;
}

/** Accepts the events of a request. */
@Injectable()
export class IntakeService {
  readonly accepted: Counter<'via'>;
  /** That of the next event. */
  sequence = 0;

  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly clock: AcceptanceClock,
    private readonly tracing: Tracing,
    private readonly limits: Limits,
    private readonly unrouted: UnroutedEvents,
    metrics: Metrics,
  ) {
    this.accepted = new Counter({
      name: 'morrow_events_accepted_total',
      help: 'Valid events taken in, whether or not a workflow cares for them.',
      labelNames: ['via'],
      registers: [metrics],
    });
  }

  /** An event that nobody cares for is dropped, so routing must know of every publish answered before the request. */
  async begin(): Promise<Intake> {
    const deadline = performance.now() + DEADLINE_MS;
    return { deadline, view: await before(deadline, this.catalog.read()) };
  }

  async accept(
    { deadline, view }: Intake,
    workspaceName: string,
    arrivals: readonly Arrival[],
    via: 'http' | 'source',
  ): Promise<Accepted> {
    const workspace = view.workspaces.get(workspaceName);
    if (!workspace) throw new Error(`There is no workspace "${workspaceName}".`);

    if (workspace.limits?.eventsPerSecond ?? workspace.limits?.waitingRuns)
      await before(deadline, this.admit(workspace, arrivals));

    const acceptedAt = this.clock.now();
    const time = formatInstant(acceptedAt);
    const events = arrivals.map((arrival) => stamp(arrival, () => newId(acceptedAt), time));
    const { tracer } = this.tracing;
    const spans = tracer && events.map((event) => startAcceptance(tracer, workspaceName, event));
    const [triggers, dropped]: [Trigger[], Acceptance[]] = [[], []];
    for (const event of events) {
      const sequence = this.sequence++;
      const trigger = route(workspace, event, acceptedAt, sequence);
      if (trigger) triggers.push(trigger);
      else dropped.push({ event, acceptedAt, sequence });
    }

    // Only an event sent alone has somebody waiting to be sent on.
    const alone = events.length === 1 && via === 'http' ? triggers[0] : undefined;
    const [redirect] = await Promise.all([
      alone && this.redirect(workspace, alone, deadline),
      triggers.length > 0 && this.bus.publish('triggers', triggers, { deadlineMs: deadline - performance.now() }),
      // Without Kafka there is no other replica.
      triggers.length > 0 && this.bus.hasKafka && this.clock.passed(acceptedAt),
    ]).catch((error: unknown) => {
      endAcceptances(spans, false);
      throw error;
    });
    endAcceptances(spans, true);
    this.unrouted.note(workspace, dropped);
    this.accepted.inc({ via }, events.length);
    return { ids: events.map(({ id }) => id), redirect };
  }

  private async admit(workspace: Workspace, arrivals: readonly Arrival[]): Promise<void> {
    await this.limits.demandRate(workspace, arrivals.length);
    const runs = arrivals.reduce((sum, { type }) => sum + (interestIn(workspace, type)?.triggered.length ?? 0), 0);
    const refusal = await this.limits.objectToRuns(workspace, runs);
    if (refusal) throw refusal;
  }

  private async redirect(workspace: Workspace, trigger: Trigger, deadline: number): Promise<string | undefined> {
    if (!mayRedirect(workspace, trigger)) return undefined;
    const readsSubject = trigger.starts.some(
      ({ workflow }) => workspace.workflows.get(workflow)?.workflow.readsSubject,
    );
    const { subject } = trigger.event;
    const attributes =
      subject !== undefined && readsSubject
        ? await before(deadline, readSubject(this.database, workspace.name, subject))
        : undefined;
    return redirectFor(workspace, trigger, attributes);
  }
}

function before<T>(deadline: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timeout = setTimeout(
      () => reject(new Problem(503, 'unavailable', 'The database did not answer in time. Send the events again.')),
      deadline - performance.now(),
    );
    void work.then(resolve, reject).finally(() => clearTimeout(timeout));
  });
}
