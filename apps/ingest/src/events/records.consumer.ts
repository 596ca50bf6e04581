import { Controller } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { LIMITS, type Acceptance, type DeadLetter, type Trigger } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { reachesRuns, route } from '@morrow/engine';
import { Bus, ConsumesEvents, eventDeadLetter, type Batch, type EventRecord } from '@morrow/messaging';
import { Limits, Tracing, type Span } from '@morrow/service';
import { endAcceptances, startAcceptance } from './acceptance.span.js';
import { IntakeService } from './intake.service.js';
import { readRecord } from './record.reader.js';
import { UnroutedEvents } from './unrouted.service.js';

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
  ) {}

  @ConsumesEvents()
  async consume({ messages, tx, restWhile }: Batch<EventRecord>): Promise<void> {
    const name = messages[0]?.workspace ?? '';
    const workspace = (await this.catalog.current(tx)).get(name);
    if (!workspace) throw new Error(`There is no workspace "${name}".`);
    const triggers: Trigger[] = [];
    const dropped: Acceptance[] = [];
    const letters: DeadLetter[] = [];
    const { tracer } = this.tracing;
    const spans: Span[] = [];
    tx.afterCommit(() => endAcceptances(spans, true));
    tx.afterFailure(() => endAcceptances(spans, false));
    let accepted = 0;
    for (const record of messages) {
      const reading = readRecord(record);
      if (!reading.ok) {
        letters.push(eventDeadLetter(record, reading.reason, record.acceptedAt));
        continue;
      }
      const routed = reading.events.flatMap((event, index) => {
        if (tracer) spans.push(startAcceptance(tracer, name, event));
        const [acceptedAt, sequence] = [record.acceptedAt, record.offset * LIMITS.eventsPerRequest + index];
        const trigger = route(workspace, event, acceptedAt, sequence);
        if (!trigger) dropped.push({ event, acceptedAt, sequence });
        return trigger ?? [];
      });
      // Reading cannot stop for room, since the cancels and the waits that would make some need it to go on.
      const runs = routed.reduce((sum, { starts }) => sum + starts.length, 0);
      const refusal = workspace.limits?.waitingRuns && (await this.limits.objectToRuns(workspace, runs, tx));
      // Its sender would not learn of a refusal, and a run that it should have stopped would go on.
      const isNeeded = (): boolean => routed.some(({ event }) => reachesRuns(workspace, event.type));
      if (refusal && !isNeeded()) letters.push(eventDeadLetter(record, refusal.message, record.acceptedAt));
      else triggers.push(...routed);
      accepted += reading.events.length;
    }
    // Meanwhile the backlog stays in the workspace's own topic.
    const resumeAt = await this.limits.pace(tx, workspace, accepted);
    restWhile(() => this.database.now() < resumeAt || this.bus.isBackedUp('triggers', name));
    this.bus.send(tx, 'triggers', triggers);
    this.bus.send(tx, 'dead-letters', letters);
    tx.afterCommit(() => this.unrouted.note(workspace, dropped));
    tx.afterCommit(() => this.intake.accepted.inc({ via: 'kafka' }, accepted));
  }
}
