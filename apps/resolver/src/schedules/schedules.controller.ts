import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, type Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { liveSchedules } from '@morrow/engine';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { formatInstant, instantSchema, type Instant } from '@morrow/time';
import { z } from 'zod';
import { Decider } from '../deciding/decider.service.js';
import { readSchedules } from './schedules.store.js';

const instant = z.iso.datetime();
const scheduleSchema = z
  .object({
    workflow: z.string(),
    description: z.string(),
    timezone: z.string(),
    missed: z.enum(['skip', 'latest']),
    graceMs: z.number(),
    overlap: z.enum(['allow', 'skip', 'replace']),
    nextAt: instant.optional().describe('Absent once the schedule has ended'),
    lastAt: instant.optional().describe('The last tick that started a run'),
    dropped: z
      .array(
        z.object({
          at: instant,
          reason: z.enum(['missed', 'overlap', 'cancelled']),
          until: instant.optional().describe('Every further tick before this instant was dropped too'),
        }),
      )
      .describe('The latest ticks that made no run, newest first'),
  })
  .meta({ id: 'LiveSchedule' });
type ScheduleView = z.output<typeof scheduleSchema>;

const cancelQuery = z.strictObject({
  at: instantSchema.optional().describe('Only if the pending tick is this one, so that a repeat drops no other'),
});

const shown = (at: Instant | undefined): string | undefined => (at === undefined ? at : formatInstant(at));
const notOn = (workflow: string): Problem =>
  new Problem(404, 'not_found', `No workflow "${workflow}" with a schedule is on.`);

@ApiTags('Schedules')
@Controller('v1/schedules')
export class SchedulesController {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly decider: Decider,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List the schedules that are on' })
  @Returns(pageOf(scheduleSchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<ScheduleView>> {
    const after = decodeCursor(query.cursor, z.string()) ?? '';
    const views = await this.views(workspace, (name) => name > after, query.limit + 1);
    return toPage(views, query.limit, ({ workflow }) => workflow);
  }

  @Get(':workflow')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read a schedule, with its next tick and the ticks that were dropped' })
  @Returns(scheduleSchema)
  async read(
    @Caller() { workspace }: Principal,
    @Param('workflow', { schema: keyText }) workflow: string,
  ): Promise<ScheduleView> {
    const [view] = await this.views(workspace, (name) => name === workflow, 1);
    if (!view) throw notOn(workflow);
    return view;
  }

  @Post(':workflow/run-now')
  @Allow('operator')
  @ApiOperation({ summary: 'Start an extra run, and keep the pending tick' })
  @Returns(scheduleSchema)
  runNow(
    @Caller() caller: Principal,
    @Param('workflow', { schema: keyText }) workflow: string,
    @Audited('schedule.run-now') audit: Audit,
  ): Promise<ScheduleView> {
    return this.operate(caller, workflow, 'run-now', audit);
  }

  @Post(':workflow/cancel')
  @Allow('operator')
  @ApiOperation({ summary: 'Drop the pending tick alone' })
  @Returns(scheduleSchema)
  cancel(
    @Caller() caller: Principal,
    @Param('workflow', { schema: keyText }) workflow: string,
    @Query({ schema: cancelQuery }) { at }: z.output<typeof cancelQuery>,
    @Audited('schedule.cancel') audit: Audit,
  ): Promise<ScheduleView> {
    return this.operate(caller, workflow, 'cancel', audit, at);
  }

  private async operate(
    caller: Principal,
    workflow: string,
    verb: 'run-now' | 'cancel',
    audit: Audit,
    at?: Instant,
  ): Promise<ScheduleView> {
    const done = await this.decider.commitOne(
      { kind: 'operateSchedule', workspace: caller.workspace, workflow, verb, at },
      (tx, [answer]) => audit.record(tx, { count: answer ? 1 : 0 }),
    );
    const view = await this.read(caller, workflow);
    if (done) return view;
    if (at !== undefined)
      throw new Problem(409, 'too_late', 'That tick is not the next one, so nothing was cancelled.');
    throw view.nextAt === undefined
      ? new Problem(404, 'not_found', `The schedule of "${workflow}" has ended, so no tick is pending.`)
      : notOn(workflow);
  }

  private async views(name: string, wanted: (workflow: string) => boolean, limit: number): Promise<ScheduleView[]> {
    const workspace = (await this.catalog.latest()).get(name);
    const live = [...(workspace ? liveSchedules(workspace) : [])]
      .filter(([workflow]) => wanted(workflow))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .slice(0, limit);
    const states = await readSchedules(
      this.database,
      name,
      live.map(([workflow]) => workflow),
    );
    return live.map(([workflow, { recurrence, published, signature }], index) => {
      const state = states[index];
      const { description, timezone, missed, graceMs } = recurrence;
      // Just after publishing, the stored tick may still be that of the old schedule.
      const nextAt = state?.signature === signature ? state.nextAt : recurrence.next(this.database.now());
      return {
        workflow,
        description,
        timezone,
        missed,
        graceMs,
        overlap: published.workflow.overlap.policy,
        nextAt: shown(nextAt),
        lastAt: shown(state?.lastAt),
        dropped: (state?.dropped ?? [])
          .map(({ at, reason, until }) => ({ at: formatInstant(at), reason, until: shown(until) }))
          .reverse(),
      };
    });
  }
}
