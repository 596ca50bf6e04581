import { Controller } from '@nestjs/common';
import { Catalog, type SavedSource } from '@morrow/catalog';
import { DELIVERIES, type Acceptance, type DeadLetter, type Trigger } from '@morrow/contracts';
import { Database, TransientError } from '@morrow/database';
import { reachesRuns, route, type Workspace } from '@morrow/engine';
import {
  Bus,
  ConsumesEvents,
  eventDeadLetter,
  placeOf,
  sequenceOf,
  TooMuchWork,
  type Batch,
  type EventRecord,
} from '@morrow/messaging';
import { Limits, Tracing, type Span } from '@morrow/service';
import { Registry, type Outcome } from '@morrow/sources';
import { workDone } from '@morrow/workflow';
import { Deliveries } from '../deliveries/deliveries.service.js';
import { endAcceptances, startAcceptance } from './acceptance.span.js';
import { traceOf } from './event.reader.js';
import { IntakeService } from './intake.service.js';
import { obstacleIn, readRecord } from './record.reader.js';
import { UnroutedEvents } from './unrouted.service.js';

/** A source may make much of a record, so a batch is bounded by what it comes to: in text, and in work on templates. */
const MOST_CHARACTERS = 16 * 1024 * 1024;
const MOST_UNITS = 2_000_000;
/** What an event counts for besides its data. */
const EVENT_CHARACTERS = 1000;

/** Accepts the events of the public topics, and of the topics that sources read. */
@Controller()
export class RecordsConsumer {
  constructor(
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly intake: IntakeService,
    private readonly tracing: Tracing,
    private readonly database: Database,
    private readonly limits: Limits,
    private readonly unrouted: UnroutedEvents,
    private readonly registry: Registry,
    private readonly deliveries: Deliveries,
  ) {}

  @ConsumesEvents()
  async consume({ messages, tx, restWhile }: Batch<EventRecord>): Promise<void> {
    const name = messages[0]?.workspace ?? '';
    const view = await this.catalog.read(tx);
    const workspace = view.workspaces.get(name);
    if (!workspace) throw new Error(`There is no workspace "${name}".`);
    const of = messages[0]?.of;
    const objection = of && this.catalog.objectionTo(view, name, of.source);
    // Its reader is about to stop, and leaves the records in their topic.
    if (objection) throw new TransientError(objection);
    const outcomes = await this.readAll(messages, workspace, view.sources.get(name));
    const triggers: Trigger[] = [];
    const dropped: Acceptance[] = [];
    const letters: DeadLetter[] = [];
    const { tracer } = this.tracing;
    const spans: Span[] = [];
    tx.afterCommit(() => endAcceptances(spans, true));
    tx.afterFailure(() => endAcceptances(spans, false));
    let accepted = 0;
    for (const [record, { id, events, failure }] of outcomes) {
      const { acceptedAt } = record;
      const place = record.hasAppendTime ? undefined : placeOf(record);
      const routed = events.flatMap((event, index) => {
        if (tracer) spans.push(startAcceptance(tracer, name, event));
        const sequence = sequenceOf(record) + index;
        const trigger = route(workspace, event, acceptedAt, sequence);
        if (trigger) trigger.record = place;
        else dropped.push({ event, acceptedAt, sequence, record: place });
        return trigger ?? [];
      });
      // Reading cannot stop for room, since the cancels and the waits that would make some need it to go on.
      const runs = routed.reduce((sum, { starts }) => sum + starts.length, 0);
      const refusal = workspace.limits?.waitingRuns && (await this.limits.objectToRuns(workspace, runs, tx));
      // Its sender would not learn of a refusal, and a run that it should have stopped would go on.
      const isNeeded = (): boolean => routed.some(({ event }) => reachesRuns(workspace, event.type));
      if (refusal && !isNeeded()) letters.push(eventDeadLetter(record, refusal.message, acceptedAt));
      else {
        triggers.push(...routed);
        if (failure) letters.push(eventDeadLetter(record, failure.reason, acceptedAt, { id, items: failure.items }));
      }
      accepted += events.length;
    }
    // Meanwhile the backlog stays in the workspace's own topic.
    const resumeAt = await this.limits.pace(tx, workspace, accepted);
    restWhile(() => this.database.now() < resumeAt || this.bus.isBackedUp('triggers', name));
    this.bus.send(tx, 'triggers', triggers);
    this.bus.send(tx, 'dead-letters', letters);
    tx.afterCommit(() => this.unrouted.note(workspace, dropped));
    tx.afterCommit(() => this.noteDeliveries(outcomes.slice(-DELIVERIES.kept), view.sources.get(name)));
    tx.afterCommit(() => this.intake.accepted.inc({ via: of ? 'source' : 'kafka' }, accepted));
  }

  private noteDeliveries(outcomes: [EventRecord, Outcome][], sources?: ReadonlyMap<string, SavedSource>): void {
    for (const [record, outcome] of outcomes) {
      const { workspace, of, acceptedAt, value: body, key, headers, timestamp } = record;
      if (!of || sources?.get(of.source)?.since !== of.since) continue;
      const input = { id: placeOf(record), body, key, headers, timestamp };
      this.deliveries.note(workspace, of.source, acceptedAt, input, outcome);
    }
  }

  private async readAll(
    records: readonly EventRecord[],
    workspace: Workspace,
    sources?: ReadonlyMap<string, SavedSource>,
  ): Promise<[EventRecord, Outcome][]> {
    const outcomes: [EventRecord, Outcome][] = [];
    const workBefore = workDone();
    let characters = 0;
    for (const record of records) {
      if (characters > MOST_CHARACTERS || workDone() - workBefore > MOST_UNITS) throw new TooMuchWork(outcomes.length);
      const reason = obstacleIn(record);
      const outcome = reason ? { events: [], failure: { reason } } : await this.read(record, workspace, sources);
      for (const { data } of outcome.events) characters += data.length + EVENT_CHARACTERS;
      outcomes.push([record, outcome]);
    }
    return outcomes;
  }

  private async read(
    record: EventRecord,
    workspace: Workspace,
    sources?: ReadonlyMap<string, SavedSource>,
  ): Promise<Outcome> {
    const { of, value: body, key, headers, timestamp, acceptedAt: now } = record;
    if (!of) return readRecord(record);
    const saved = sources?.get(of.source);
    // It has been deleted, or given another topic, and its reader is about to stop.
    if (saved?.since !== of.since) return { events: [] };
    // When a change stream is read anew, each change must apply again, or an old one would outlast those that were seen.
    const id = placeOf(record) + (saved.source.document.subject ? `-${of.since}` : '');
    const input = { id, body, key, headers, timestamp };
    const outcome = await saved.source.read(input, { workspace, registry: this.registry, now });
    for (const event of outcome.events) event.extensions = traceOf(headers);
    return { ...outcome, id };
  }
}
