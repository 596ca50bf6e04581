import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import {
  Accepts,
  Allow,
  Audited,
  Caller,
  Conditional,
  keyText,
  pageOf,
  pageQuery,
  RawBody,
  Returns,
  textOf,
  type Conditions,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { DOCUMENT_TYPES } from '../document-text.js';
import { LifecycleService } from './lifecycle.service.js';
import { WorkflowViews } from './workflow.views.js';
import {
  detailSchema,
  documentSchema,
  saveQuery,
  summarySchema,
  switchSchema,
  versionNumber,
  versionSchema,
  versionSummarySchema,
  workflowSwitchSchema,
  type Detail,
  type SaveQuery,
  type Summary,
  type Switch,
  type VersionSummary,
  type VersionView,
  type WorkflowSwitch,
} from './workflows.schema.js';
import { stateOf, type SavedWorkflow } from './workflows.store.js';

const Name = (): ParameterDecorator => Param('name', { schema: keyText });

@ApiTags('Workflows')
@Controller('v1/workflows')
export class WorkflowsController {
  constructor(
    private readonly lifecycle: LifecycleService,
    private readonly views: WorkflowViews,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List workflows by name' })
  @Returns(pageOf(summarySchema))
  list(@Caller() { workspace }: Principal, @Query({ schema: pageQuery }) query: PageQuery): Promise<Page<Summary>> {
    return this.views.list(workspace, query);
  }

  @Get(':name')
  @Allow('viewer')
  @ApiOperation({ summary: "Read a workflow's draft, newest version and switches" })
  @Returns(detailSchema)
  async get(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Conditional() conditions: Conditions,
  ): Promise<Detail> {
    return this.answer(await this.views.find({ workspace, name }), conditions);
  }

  @Put(':name')
  @Allow('admin')
  @ApiOperation({ summary: 'Save the draft, and publish it if asked' })
  @Accepts(documentSchema, ...DOCUMENT_TYPES)
  @Returns(detailSchema)
  async save(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Query({ schema: saveQuery }) { publish }: SaveQuery,
    @RawBody() body: Buffer,
    @Audited('workflow.save') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<Detail> {
    return this.answer(
      await this.lifecycle.save({ id: { workspace, name }, audit, conditions }, textOf(body), publish),
      conditions,
    );
  }

  @Post(':name/publish')
  @Allow('admin')
  @ApiOperation({ summary: 'Publish the draft', description: 'An unchanged document makes no new version.' })
  @Returns(detailSchema)
  async publish(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Audited('workflow.publish') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<Detail> {
    return this.answer(await this.lifecycle.publish({ id: { workspace, name }, audit, conditions }), conditions);
  }

  @Get(':name/versions')
  @Allow('viewer')
  @ApiOperation({ summary: 'List versions, newest first' })
  @Returns(pageOf(versionSummarySchema))
  versions(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<VersionSummary>> {
    return this.views.versions({ workspace, name }, query);
  }

  @Get(':name/versions/:version')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read one version' })
  @Returns(versionSchema)
  version(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Param('version', { schema: versionNumber }) version: number,
  ): Promise<VersionView> {
    return this.views.version({ workspace, name }, version);
  }

  @Put(':name/enabled')
  @Allow('operator')
  @ApiOperation({ summary: 'Switch a workflow on or off, in all its versions' })
  @Returns(detailSchema)
  async switchWorkflow(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Body({ schema: workflowSwitchSchema }) body: WorkflowSwitch,
    @Audited('workflow.switch') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<Detail> {
    return this.answer(
      await this.lifecycle.switchWorkflow({ id: { workspace, name }, audit, conditions }, body),
      conditions,
    );
  }

  @Put(':name/steps/:id/enabled')
  @Allow('operator')
  @ApiOperation({ summary: 'Switch a step on or off, in all versions' })
  @Returns(detailSchema)
  async switchStep(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Param('id', { schema: keyText }) step: string,
    @Body({ schema: switchSchema }) { enabled }: Switch,
    @Audited('workflow.switch') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<Detail> {
    return this.answer(
      await this.lifecycle.switchStep({ id: { workspace, name }, audit, conditions }, step, enabled),
      conditions,
    );
  }

  @Delete(':name')
  @Allow('admin')
  @ApiOperation({ summary: 'Delete a workflow and cancel its runs', description: 'Its log stays.' })
  @Returns(undefined, 204)
  delete(
    @Caller() { workspace }: Principal,
    @Name() name: string,
    @Audited('workflow.delete') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<void> {
    return this.lifecycle.delete({ id: { workspace, name }, audit, conditions });
  }

  private async answer(row: SavedWorkflow, conditions: Conditions): Promise<Detail> {
    const detail = await this.views.detailOf(row);
    conditions.tag(stateOf(row));
    return detail;
  }
}
