import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { withInstants, type Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  encodeCursor,
  Problem,
  Returns,
  type Page,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import type { History } from '../history/history.js';
import { HistoryReader, inSnapshot } from '../history/history.reader.js';
import { readAttempts, readSteps, type LoggedStep } from '../history/steps.store.js';
import { CredentialsService } from '../masking/credentials.service.js';
import type { Mask } from '../masking/mask.js';
import { replayView } from '../runs/replay.view.js';
import { withRun } from '../runs/run.lookup.js';
import type { ReplayView } from '../runs/run.schema.js';
import { actionIdOf, attemptView, stepView } from '../runs/run.view.js';
import { noSuchAction, readActionId } from './action.id.js';
import {
  actionDetailSchema,
  actionPageSchema,
  actionsQuery,
  bulkReplayedSchema,
  replayBody,
  replayedSchema,
  replayOneQuery,
  replayQuery,
  type ActionDetail,
  type ActionsQuery,
  type ActionView,
  type BulkReplayed,
  type ReplayBody,
  type ReplayOneQuery,
  type ReplayQuery,
} from './action.schema.js';
import { actionPositionSchema, listActions } from './actions.store.js';
import { ReplayService } from './replay.service.js';

@ApiTags('Actions')
@Controller('v1/actions')
export class ActionsController {
  constructor(
    readonly database: Database,
    readonly bus: Bus,
    readonly reader: HistoryReader,
    private readonly replays: ReplayService,
    readonly credentials: CredentialsService,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List actions across runs, the newest run first' })
  @Returns(actionPageSchema)
  list(
    @Caller() { workspace }: Principal,
    @Query({ schema: actionsQuery }) query: ActionsQuery,
  ): Promise<Page<ActionView>> {
    const { limit, cursor, ...filter } = query;
    const from = decodeCursor(cursor, actionPositionSchema);
    return inSnapshot(this.database, async (tx) => {
      const { actions, next } = await listActions(tx, this.reader, { ...filter, workspace }, from, limit);
      const byRun = new Map<History, LoggedStep[]>();
      for (const action of actions) if (!byRun.get(action.history)?.push(action)) byRun.set(action.history, [action]);
      const items: ActionView[] = [];
      for (const [history, ofRun] of byRun) {
        const mask = await this.credentials.maskForList(tx, history, ofRun);
        for (const action of ofRun) items.push(actionView(action, mask, await replayView(this, tx, action)));
      }
      return { items, next: next ? encodeCursor(next) : null };
    });
  }

  @Get(':id')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read an action, with its attempts' })
  @Returns(actionDetailSchema)
  read(@Caller() { workspace }: Principal, @Param('id') id: string): Promise<ActionDetail> {
    const { run, key } = readActionId(id);
    return withRun(this, workspace, run, async (tx, history) => {
      const [action] = await readSteps(tx, history, { key, actionsOnly: true }, 1);
      if (!action) throw noSuchAction();
      const attempts = await readAttempts(tx, history, [key]);
      const mask = await this.credentials.maskFor(tx, history);
      return {
        ...actionView(action, mask, await replayView(this, tx, action)),
        attempts: attempts.get(key)?.map((attempt) => attemptView(attempt, mask)) ?? [],
      };
    });
  }

  @Post(':id/replay')
  @Allow('operator')
  @ApiOperation({
    summary: 'Send a failed action again, as a new run with the same webhook-id',
    description: 'One that is held back is refused as `not_replayable`, with the reason as the code in `errors`.',
  })
  @Returns(replayedSchema, 202)
  async replay(
    @Caller() { workspace }: Principal,
    @Param('id') id: string,
    @Query({ schema: replayOneQuery }) { replayedAs }: ReplayOneQuery,
    @Audited('action.replay') audit: Audit,
  ): Promise<{ run: string }> {
    const { run, key } = readActionId(id);
    return { run: await this.replays.replayOne(workspace, run, key, audit, replayedAs) };
  }

  /** A filter counts in the query as in the body: ignoring either would send more than was meant. */
  @Post('replay')
  @Allow('operator')
  @ApiOperation({ summary: 'Replay the failed actions that match a filter and have not been replayed' })
  @Returns(bulkReplayedSchema, 202)
  async replayAll(
    @Caller() { workspace }: Principal,
    @Query({ schema: replayQuery }) query: ReplayQuery,
    @Body({ schema: replayBody.prefault({}) }) body: ReplayBody,
    @Audited('action.replay') audit: Audit,
  ): Promise<BulkReplayed> {
    const { cursor, all, dryRun, asOf: given, ...filter } = { ...query, ...body };
    // Only failed actions are replayed, so a status narrows nothing.
    if (!all && Object.keys(filter).every((key) => key === 'status')) {
      const message = 'Give a filter, or "all": true to replay every failed action.';
      throw Problem.invalid([{ path: '', code: 'no_filter', message }]);
    }
    const asOf = given ?? (dryRun ? this.database.nowAtMost() : undefined);
    const { replayed, held, next } = await this.replays.replayAll(
      { ...filter, workspace, asOf, dryRun },
      decodeCursor(cursor, actionPositionSchema),
      (tx, count) => audit.record(tx, { filter: withInstants({ all, ...filter }, 'from', 'to'), count }),
    );
    return {
      replayed,
      held,
      asOf: dryRun && asOf !== undefined ? formatInstant(asOf) : undefined,
      next: next ? encodeCursor(next) : null,
    };
  }
}

function actionView(action: LoggedStep, mask: Mask, replay: ReplayView): ActionView {
  const { id: run, workflow, subject, timezone, test, startedAt, eventId, eventType } = action.history.run;
  return {
    ...stepView(action.step, mask),
    id: actionIdOf(action),
    step: action.step.id,
    run,
    workflow,
    subject,
    timezone,
    test,
    eventId,
    eventType,
    runStartedAt: formatInstant(startedAt),
    attemptCount: action.attemptCount,
    ...replay,
  };
}
