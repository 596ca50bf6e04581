import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, type Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { readPauseEnd, type Workspace } from '@morrow/engine';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { z } from 'zod';
import { problemOf } from '../refusal.problem.js';
import { waitView } from '../waits/wait.view.js';
import { findWaits } from '../waits/waits.store.js';
import {
  endQuery,
  newPauseSchema,
  pauseSchema,
  previewSchema,
  type EndQuery,
  type NewPause,
  type PauseView,
  type Preview,
} from './pause.schema.js';
import { pauseView, scopeView } from './pause.view.js';
import { noSuchPause, PausesService } from './pauses.service.js';
import { countHeld } from './pauses.store.js';
import { EXAMPLES, Reach } from './reach.service.js';

const pauseOrPreview = z.union([pauseSchema, previewSchema]);

@ApiTags('Pauses')
@Controller('v1/pauses')
export class PausesController {
  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly pauses: PausesService,
    private readonly reach: Reach,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List pauses, oldest first, with how much each holds' })
  @Returns(pageOf(pauseSchema))
  async list(
    @Caller() caller: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<PauseView>> {
    const { name, pauses = [] } = await this.workspaceOf(caller);
    const after = decodeCursor(cursor, keyText) ?? '';
    const views = (await countHeld(this.database, name, pauses)).map((pause) => pauseView(pause, this.database.now()));
    return toPage(
      views.filter(({ id, status }) => id > after && status !== 'ended'),
      limit,
      ({ id }) => id,
    );
  }

  @Post()
  @Allow('operator')
  @ApiOperation({
    summary: 'Hold the actions of a step, a workflow, an endpoint or the workspace',
    description:
      'It is in force when this answers. One in force with the same scope and reason is changed, not doubled.',
  })
  @Returns(pauseOrPreview)
  async begin(
    @Caller() caller: Principal,
    @Body({ schema: newPauseSchema }) { workflow, step, endpoint, until, perSecond, reason, dryRun }: NewPause,
    @Audited('pause.begin') audit: Audit,
  ): Promise<PauseView | Preview> {
    const workspace = await this.workspaceOf(caller);
    const scope = { workflow, step, endpoint };
    await this.reach.demandAny(workspace, scope);
    const end = until === undefined ? undefined : readPauseEnd(until, this.database.nowAtMost(), workspace.settings);
    if (end && !end.ok) throw problemOf(end, 'until');
    const given = { ...scope, endsAt: end?.value, perSecond, reason };
    if (dryRun) return { dryRun, ...scopeView(given), ...(await this.reach.waitsAhead(workspace, scope)) };
    const pause = await this.pauses.begin(workspace.name, given, audit);
    const [counted] = await countHeld(this.database, workspace.name, [pause]);
    return pauseView({ held: 0, ...pause, ...counted }, this.database.now());
  }

  @Delete(':id')
  @Allow('operator')
  @ApiOperation({
    summary: 'End a pause, and let what it held go, oldest first',
    description: 'While it is releasing, this changes its rate.',
  })
  @Returns(pauseOrPreview)
  async end(
    @Caller() caller: Principal,
    @Param('id', { schema: keyText }) id: string,
    @Query({ schema: endQuery }) { perSecond, dryRun }: EndQuery,
    @Audited('pause.end') audit: Audit,
  ): Promise<PauseView | Preview> {
    const { name: workspace, pauses = [] } = await this.workspaceOf(caller);
    const [pause] = await countHeld(
      this.database,
      workspace,
      pauses.filter((each) => each.id === id),
    );
    if (!pause) throw noSuchPause();
    if (!dryRun) return pauseView(await this.pauses.end(workspace, pause, perSecond, audit), this.database.nowAtMost());
    const examples = (await findWaits(this.database, { workspace, pause: id }, EXAMPLES)).map(waitView);
    return { dryRun, ...scopeView(pause), count: pause.held, examples };
  }

  private async workspaceOf({ workspace }: Principal): Promise<Workspace> {
    return (await this.catalog.latest()).get(workspace) as Workspace;
  }
}
