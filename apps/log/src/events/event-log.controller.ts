import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '@morrow/database';
import {
  Allow,
  Caller,
  decodeCursor,
  encodeCursor,
  Problem,
  Returns,
  type Page,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { readEvents } from './event-log.reader.js';
import {
  eventLogPageSchema,
  eventLogQuery,
  eventTailSchema,
  placeSchema,
  tailQuery,
  unroutedSchema,
  type EventLogQuery,
  type EventTail,
  type EventView,
  type UnroutedView,
} from './event-log.schema.js';
import { EventViews } from './event.views.js';
import { unroutedCompleteFrom, unroutedCounts } from './recorded-events.js';
import { lastPosition, outlastWriters } from './writers.store.js';

const PAST_ALL_LINES = 2 ** 15;

@ApiTags('Event log')
@Controller('v1/event-log')
export class EventLogController {
  constructor(
    private readonly database: Database,
    private readonly views: EventViews,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List events and what became of each, newest first' })
  @Returns(eventLogPageSchema)
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: eventLogQuery }) { limit, cursor, ...filter }: EventLogQuery,
  ): Promise<Page<EventView>> {
    const { database } = this;
    const beyond = decodeCursor(cursor, placeSchema);
    const { events, stoppedAt } = await readEvents(
      database,
      { ...filter, workspace },
      { newestFirst: true, beyond, limit },
    );
    return {
      items: await this.views.of(database, workspace, events),
      next: stoppedAt ? encodeCursor(stoppedAt) : null,
    };
  }

  @Get('tail')
  @Allow('viewer')
  @ApiOperation({
    summary: 'Follow the event log',
    description: 'Oldest first. Each answer goes on exactly where the one before stopped.',
  })
  @Returns(eventTailSchema)
  async tail(
    @Caller() { workspace }: Principal,
    @Query({ schema: tailQuery }) { limit, cursor, ...filter }: EventLogQuery,
  ): Promise<EventTail> {
    const { database } = this;
    const beyond = decodeCursor(cursor, placeSchema);
    const last = await lastPosition(database, workspace);
    if (last > (beyond?.position ?? 0) && !(await outlastWriters(database)))
      throw new Problem(503, 'unavailable', 'A write to the event log has yet to end. Ask again.');
    const newestFirst = !beyond;
    const { events, stoppedAt } = await readEvents(
      database,
      { ...filter, workspace },
      { newestFirst, last, beyond, limit },
    );
    const more = !newestFirst && stoppedAt !== undefined;
    const end = { position: Math.max(last, beyond?.position ?? 0), line: PAST_ALL_LINES };
    return {
      items: await this.views.of(database, workspace, newestFirst ? events.reverse() : events),
      cursor: encodeCursor(more ? stoppedAt : end),
      more,
    };
  }

  @Get('unrouted')
  @Allow('viewer')
  @ApiOperation({ summary: 'Count, by type, the events that no workflow cared for' })
  @Returns(unroutedSchema)
  async unrouted(@Caller() { workspace }: Principal): Promise<UnroutedView> {
    const counts = await unroutedCounts(this.database, workspace);
    const completeFrom = await unroutedCompleteFrom(this.database, workspace);
    return {
      items: counts.filter(({ type }) => type).map((row) => ({ ...row, lastAt: formatInstant(row.lastAt) })),
      others: counts.find(({ type }) => !type)?.count ?? 0,
      completeFrom: completeFrom === undefined ? null : formatInstant(completeFrom),
    };
  }
}
