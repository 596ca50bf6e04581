import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { withInstants, type Audit } from '@morrow/catalog';
import { ACTION_REPLAYED, isId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  Problem,
  repairedSchema,
  repairFields,
  RepairRequest,
  Returns,
  type FindRuns,
  type Principal,
  type RunsRepaired,
} from '@morrow/service';
import { z } from 'zod';
import { HistoryReader, inSnapshot } from '../history/history.reader.js';
import { CredentialsService } from '../masking/credentials.service.js';
import { Mask } from '../masking/mask.js';
import { runFilterSchema } from './run.schema.js';

const resumeSchema = z
  .strictObject({
    to: z
      .union([z.int32().min(1), z.literal('newest')], 'Must be the number of a version, or "newest".')
      .optional()
      .describe('Also move to this version, and render the failed requests anew.'),
    dryRun: repairFields.dryRun,
  })
  .meta({ id: 'RunResume' });

const resumeAllSchema = runFilterSchema
  .extend({
    ...resumeSchema.shape,
    ...repairFields,
    before: runFilterSchema.shape.to,
    all: z.boolean().optional().describe('Must be true to resume with no filter.'),
  })
  .meta({ id: 'RunsResume' });

const noSuchRun = (): Problem => new Problem(404, 'not_found', 'The log has no such run.');

@ApiTags('Runs')
@Controller('v1/runs')
export class ResumesController {
  constructor(
    readonly database: Database,
    readonly bus: Bus,
    private readonly reader: HistoryReader,
    private readonly credentials: CredentialsService,
  ) {}

  @Post(':id/resume')
  @Allow('operator')
  @ApiOperation({
    summary: 'Take a run that ended with errors up again at its failed steps',
    description: 'One that cannot go on is refused as `not_resumable`, with the reason as the code in `errors`.',
  })
  @Returns(repairedSchema)
  async resume(
    @Caller() { workspace }: Principal,
    @Param('id') id: string,
    @Body({ schema: resumeSchema.prefault({}) }) how: z.output<typeof resumeSchema>,
    @Audited('run.resume') audit: Audit,
  ): Promise<RunsRepaired> {
    const run = id.toLowerCase();
    if (!isId(run)) throw noSuchRun();
    const request = new RepairRequest(this, workspace, { kind: 'resume', how }, audit, { details: how });
    const answer = await this.masked(workspace, await request.one(run));
    if (!answer.refused[0]) return answer;
    const { code, message } = answer.refused[0];
    throw code === 'not_found'
      ? noSuchRun()
      : new Problem(409, 'not_resumable', message, [{ path: '', code, message }]);
  }

  /** It goes from new to old, so it meets no run twice. Tests and replays are left out. */
  @Post('resume')
  @Allow('operator')
  @ApiOperation({ summary: 'Resume the runs that ended with errors and match a filter' })
  @Returns(repairedSchema)
  async resumeAll(
    @Caller() { workspace }: Principal,
    @Body({ schema: resumeAllSchema.prefault({}) }) body: z.output<typeof resumeAllSchema>,
    @Audited('run.resume') audit: Audit,
  ): Promise<RunsRepaired> {
    const { to, dryRun, cursor, asOf, all, ...filter } = body;
    if (!all && Object.keys(filter).length === 0) {
      const message = 'Give a filter, or "all": true to resume every run that ended with errors.';
      throw Problem.invalid([{ path: '', code: 'no_filter', message }]);
    }
    if (typeof to === 'number' && filter.workflow === undefined)
      throw Problem.invalid([
        { path: 'to', code: 'no_workflow', message: 'The number of a version needs `workflow`.' },
      ]);
    const find: FindRuns = async (through, limit) => {
      const wanted = { ...filter, to: filter.before, workspace, status: 'completed_with_errors', through } as const;
      const histories = await inSnapshot(this.database, (tx) => this.reader.list(tx, wanted, limit + 1));
      return histories
        .filter(({ run }) => run.id !== through?.id)
        .slice(0, limit)
        .map(({ run }) => ({ ...run, wanted: !run.test && run.eventType !== ACTION_REPLAYED }));
    };
    const done = { filter: withInstants(filter, 'from', 'before'), details: { to } };
    const request = new RepairRequest(this, workspace, { kind: 'resume', how: { to, dryRun } }, audit, done);
    return this.masked(workspace, await request.all(find, { cursor, asOf }));
  }

  /** The reason for a refusal may quote the run's event. */
  private async masked(workspace: string, answer: RunsRepaired): Promise<RunsRepaired> {
    for (const refused of answer.refused) {
      const mask = await inSnapshot(this.database, async (tx) => {
        const history = await this.reader.find(tx, workspace, refused.run);
        return history ? this.credentials.maskFor(tx, history) : Mask.hiding([]);
      });
      refused.message = mask.text(refused.message);
    }
    return answer;
  }
}
