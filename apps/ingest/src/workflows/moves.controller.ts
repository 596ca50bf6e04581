import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, type Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  keyText,
  Problem,
  repairedSchema,
  repairFields,
  RepairRequest,
  Returns,
  type Principal,
  type RunsRepaired,
} from '@morrow/service';
import { z } from 'zod';
import { findUnfinished } from './moves.store.js';

const version = z.int32().min(1);

const moveSchema = z
  .strictObject({
    to: version.optional().describe('By default the newest version.'),
    from: version.optional().describe('Only the runs on this version.'),
    subject: keyText.optional(),
    run: z.guid().optional(),
    retime: z.boolean().optional().describe('Work each wait out again by its new timing.'),
    ...repairFields,
  })
  .meta({ id: 'RunsMove' });

@ApiTags('Workflows')
@Controller('v1/workflows')
export class MovesController {
  constructor(
    readonly database: Database,
    readonly bus: Bus,
    private readonly catalog: Catalog,
  ) {}

  @Post(':name/migrate')
  @Allow('admin')
  @ApiOperation({
    summary: 'Move unfinished runs to another version',
    description:
      'Steps are matched by id. A run that cannot be mapped stays where it is, and is listed with the reason.',
  })
  @Returns(repairedSchema)
  async move(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @Body({ schema: moveSchema.prefault({}) }) body: z.output<typeof moveSchema>,
    @Audited('workflow.migrate') audit: Audit,
  ): Promise<RunsRepaired> {
    const published = (await this.catalog.latest()).get(workspace)?.workflows.get(name);
    if (!published) throw new Problem(404, 'not_found', `There is no published workflow "${name}".`);
    const { to = published.version, from, subject, run, retime, dryRun } = body;
    for (const [path, number] of Object.entries({ to, from: from ?? to })) {
      if (number < published.firstVersion || number > published.version)
        throw Problem.invalid([{ path, code: 'no_version', message: `The workflow has no version ${number}.` }]);
    }
    const isWanted = (on: number): boolean =>
      on >= published.firstVersion && on === (from ?? on) && (on !== to || !!retime);
    const done = { filter: { from, subject, run }, details: { to, retime } };
    return new RepairRequest(this, workspace, { kind: 'move', how: { to, from, retime, dryRun } }, audit, done).all(
      async (after, limit) => {
        const runs = await findUnfinished(this.database, { workspace, name, subject, run }, after, limit);
        if (run !== undefined && runs.length === 0)
          throw new Problem(404, 'not_found', 'The workflow has no such unfinished run.');
        return runs.map((found) => ({ ...found, wanted: isWanted(found.version) }));
      },
      body,
    );
  }
}
