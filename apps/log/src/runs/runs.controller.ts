import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  encodeCursor,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { isAction } from '@morrow/workflow';
import { eventView } from '../events/event.shape.js';
import type { History } from '../history/history.js';
import { HistoryReader, inSnapshot } from '../history/history.reader.js';
import { fitting, readAttempts, readEvent, readSteps } from '../history/steps.store.js';
import { CredentialsService } from '../masking/credentials.service.js';
import { positionOf, runPositionSchema, stepPositionOf, stepPositionSchema } from './cursors.js';
import { DeletionService } from './deletion.service.js';
import { replayView } from './replay.view.js';
import { withRun } from './run.lookup.js';
import {
  clearedSchema,
  clearQuery,
  runDetailSchema,
  runPageSchema,
  runQuery,
  runsQuery,
  type Cleared,
  type ClearQuery,
  type RunDetail,
  type RunsQuery,
  type RunView,
} from './run.schema.js';
import { actionIdOf, attemptView, runView, stepView } from './run.view.js';

const STEPS_OF_A_LISTED_RUN = 200;
const STEPS_IN_A_LIST = 20_000;

@ApiTags('Runs')
@Controller('v1/runs')
export class RunsController {
  constructor(
    readonly database: Database,
    readonly bus: Bus,
    readonly reader: HistoryReader,
    private readonly deletion: DeletionService,
    readonly credentials: CredentialsService,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List runs, newest first' })
  @Returns(runPageSchema)
  list(@Caller() { workspace }: Principal, @Query({ schema: runsQuery }) query: RunsQuery): Promise<Page<RunView>> {
    const { limit, cursor, status, ...filter } = query;
    const through = decodeCursor(cursor, runPositionSchema);
    return inSnapshot(this.database, async (tx) => {
      const statuses = status === 'errors' ? (['completed_with_errors', 'timed_out'] as const) : [status];
      const filters = statuses.map((one) => ({ ...filter, status: one, workspace, through }));
      const histories = await this.reader.listAny(tx, filters, limit + 1);
      const { endedFrom = -Infinity } = filter;
      const shown = histories.slice(0, limit).filter(({ run }) => (run.endedAt ?? -Infinity) >= endedFrom);
      const stepsEach = Math.min(STEPS_OF_A_LISTED_RUN, Math.floor(STEPS_IN_A_LIST / shown.length));
      const following = histories[limit];
      return {
        items: await Promise.all(shown.map((history) => this.listed(tx, history, stepsEach))),
        next: following ? encodeCursor(positionOf(following)) : null,
      };
    });
  }

  @Get(':id')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read a run, with its event, steps and attempts' })
  @Returns(runDetailSchema)
  read(
    @Caller() { workspace }: Principal,
    @Param('id') id: string,
    @Query({ schema: runQuery }) query: PageQuery,
  ): Promise<RunDetail> {
    const after = decodeCursor(query.cursor, stepPositionSchema);
    return withRun(this, workspace, id, async (tx, history) => {
      const steps = await readSteps(tx, history, { after }, query.limit + 1);
      const { items, next } = toPage(steps, Math.min(query.limit, fitting(steps)), ({ step }) => stepPositionOf(step));
      const attempts = await readAttempts(
        tx,
        history,
        items.map(({ step }) => step.key),
      );
      const event = await readEvent(tx, history);
      const mask = await this.credentials.maskFor(tx, history);
      return {
        ...runView(history.run, mask),
        event: event && eventView(event, mask),
        steps: await Promise.all(
          items.map(async (logged) => ({
            ...stepView(logged.step, mask),
            action: isAction(logged.step.kind) ? actionIdOf(logged) : undefined,
            attempts: attempts.get(logged.step.key)?.map((attempt) => attemptView(attempt, mask)) ?? [],
            ...(await replayView(this, tx, logged)),
          })),
        ),
        nextSteps: next,
      };
    });
  }

  @Delete(':id')
  @Allow('admin')
  @ApiOperation({ summary: 'Cancel a run and delete it from the log' })
  @Returns(undefined, 204)
  async delete(
    @Caller() { workspace }: Principal,
    @Param('id') id: string,
    @Audited('run.delete') audit: Audit,
  ): Promise<void> {
    await this.deletion.deleteRun(await withRun(this, workspace, id, (_, history) => Promise.resolve(history)), audit);
  }

  @Delete()
  @Allow('admin')
  @ApiOperation({ summary: "Cancel a workflow's runs and clear its log" })
  @Returns(clearedSchema)
  clear(
    @Caller() { workspace }: Principal,
    @Query({ schema: clearQuery }) { workflow, asOf, dryRun }: ClearQuery,
    @Audited('run.delete') audit: Audit,
  ): Promise<Cleared> {
    return dryRun
      ? this.deletion.preview(workspace, workflow, asOf)
      : this.deletion.clear(workspace, workflow, audit, asOf);
  }

  private async listed(tx: Tx, history: History, limit: number): Promise<RunView> {
    const { items, next } = toPage(await readSteps(tx, history, {}, limit + 1), limit, ({ step }) =>
      stepPositionOf(step),
    );
    const mask = await this.credentials.maskForList(tx, history, items);
    return { ...runView(history.run, mask), steps: items.map(({ step }) => stepView(step, mask)), nextSteps: next };
  }
}
