import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import type { Operation } from '@morrow/engine';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  Problem,
  Returns,
  toPage,
  type Page,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { Decider } from '../deciding/decider.service.js';
import { problemOf } from '../refusal.problem.js';
import { BulkService, isWaitId, NO_WAIT, recordIn, waitPosition } from './bulk.service.js';
import {
  bulkDoneSchema,
  bulkQuery,
  bulkRescheduleSchema,
  bulkSchema,
  forecastQuery,
  forecastSchema,
  operatedSchema,
  rescheduleSchema,
  waitPageSchema,
  waitsQuery,
  type Bulk,
  type BulkDone,
  type BulkQuery,
  type Forecast,
  type ForecastQuery,
  type NewTime,
  type OperatedView,
  type WaitsQuery,
  type WaitView,
} from './wait.schema.js';
import { waitView } from './wait.view.js';
import { WaitsService } from './waits.service.js';
import { findWaits } from './waits.store.js';

function rescheduleTo(timing: NewTime): Operation {
  if ((timing.for === undefined) === (timing.until === undefined)) {
    throw Problem.invalid([{ path: 'until', code: 'required', message: 'Give exactly one of "until" and "for".' }]);
  }
  return { verb: 'reschedule', timing };
}

/** In bulk, a filter counts in the query as in the body: ignoring either would touch more than was meant. */
@ApiTags('Waits')
@Controller('v1/waits')
export class WaitsController {
  constructor(
    private readonly database: Database,
    private readonly decider: Decider,
    private readonly waits: WaitsService,
    private readonly bulk: BulkService,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List waits, soonest first' })
  @Returns(waitPageSchema)
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: waitsQuery }) query: WaitsQuery,
  ): Promise<Page<WaitView>> {
    const { limit, cursor, ...filter } = query;
    const rows = await findWaits(
      this.database,
      { ...filter, workspace, after: decodeCursor(cursor, waitPosition) },
      limit + 1,
    );
    const { items, next } = toPage(rows, limit, ({ dueAt, id }) => [dueAt, id]);
    return { items: items.map(waitView), next };
  }

  @Get('forecast')
  @Allow('viewer')
  @ApiOperation({ summary: 'Count waits by the hour in which they fall due' })
  @Returns(forecastSchema)
  forecast(
    @Caller() { workspace }: Principal,
    @Query({ schema: forecastQuery }) query: ForecastQuery,
  ): Promise<Forecast> {
    return this.waits.forecast(workspace, query);
  }

  @Post(':id/cancel')
  @Allow('operator')
  @ApiOperation({ summary: 'Cancel a wait and what it holds, for good' })
  @Returns(operatedSchema)
  cancel(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Audited('wait.cancel') audit: Audit,
  ): Promise<OperatedView> {
    return this.operate(caller, id, { verb: 'cancel' }, audit);
  }

  @Post(':id/run-now')
  @Allow('operator')
  @ApiOperation({ summary: 'End a wait now; the switches and its condition are still checked' })
  @Returns(operatedSchema)
  runNow(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Audited('wait.run-now') audit: Audit,
  ): Promise<OperatedView> {
    return this.operate(caller, id, { verb: 'run-now' }, audit);
  }

  @Post(':id/reschedule')
  @Allow('operator')
  @ApiOperation({ summary: 'Give a wait a new instant; it stops following its subject and leaves its queue' })
  @Returns(operatedSchema)
  reschedule(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: rescheduleSchema }) timing: NewTime,
    @Audited('wait.reschedule') audit: Audit,
  ): Promise<OperatedView> {
    return this.operate(caller, id, rescheduleTo(timing), audit);
  }

  @Post('cancel')
  @Allow('operator')
  @ApiOperation({ summary: 'Cancel the waits that match a filter' })
  @Returns(bulkDoneSchema)
  cancelAll(
    @Caller() { workspace }: Principal,
    @Query({ schema: bulkQuery }) query: BulkQuery,
    @Body({ schema: bulkSchema.prefault({}) }) body: Bulk,
    @Audited('wait.cancel') audit: Audit,
  ): Promise<BulkDone> {
    return this.bulk.operate(workspace, { ...query, ...body }, { verb: 'cancel' }, audit);
  }

  @Post('run-now')
  @Allow('operator')
  @ApiOperation({ summary: 'End the waits that match a filter now' })
  @Returns(bulkDoneSchema)
  runAllNow(
    @Caller() { workspace }: Principal,
    @Query({ schema: bulkQuery }) query: BulkQuery,
    @Body({ schema: bulkSchema.prefault({}) }) body: Bulk,
    @Audited('wait.run-now') audit: Audit,
  ): Promise<BulkDone> {
    return this.bulk.operate(workspace, { ...query, ...body }, { verb: 'run-now' }, audit);
  }

  @Post('reschedule')
  @Allow('operator')
  @ApiOperation({ summary: 'Give the waits that match a filter a new instant' })
  @Returns(bulkDoneSchema)
  rescheduleAll(
    @Caller() { workspace }: Principal,
    @Query({ schema: bulkQuery }) query: BulkQuery,
    @Body({ schema: bulkRescheduleSchema }) body: Bulk & NewTime,
    @Audited('wait.reschedule') audit: Audit,
  ): Promise<BulkDone> {
    const part = (ofFilter: boolean): object =>
      Object.fromEntries(Object.entries(body).filter(([key]) => key in bulkSchema.shape === ofFilter));
    return this.bulk.operate(workspace, { ...query, ...part(true) }, rescheduleTo(part(false)), audit);
  }

  private async operate(
    { workspace }: Principal,
    id: string,
    operation: Operation,
    audit: Audit,
  ): Promise<OperatedView> {
    if (!isWaitId(id)) throw new Problem(404, NO_WAIT.code, NO_WAIT.message);
    const answer = await this.decider.commitOne(
      { kind: 'operate', workspace, wait: id, operation },
      recordIn(audit, operation),
    );
    if (!answer.ok) throw problemOf(answer, '');
    return { id, dueAt: answer.dueAt === undefined ? undefined : formatInstant(answer.dueAt) };
  }
}
