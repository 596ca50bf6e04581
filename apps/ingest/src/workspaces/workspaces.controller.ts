import { Body, Controller, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, WorkspaceEntity, type Audit, type WorkspaceRow } from '@morrow/catalog';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  decodeCursor,
  pageOf,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Page,
  type PageQuery,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { MoreThan } from 'typeorm';
import { addKey } from '../access/keys.store.js';
import { demandRoom } from '../capacity.js';
import { EventTopicsService } from '../events/event-topics.service.js';
import {
  allowancesSchema,
  createdWorkspaceSchema,
  newWorkspaceSchema,
  workspaceName,
  workspaceSchema,
  type Allowances,
  type NewWorkspace,
  type WorkspaceView,
} from './workspaces.schema.js';

async function find(tx: Tx, name: string): Promise<WorkspaceRow> {
  const row = await tx.manager.findOneBy(WorkspaceEntity, { name });
  if (!row) throw new Problem(404, 'not_found', `There is no workspace "${name}".`);
  return row;
}

@ApiTags('Workspaces')
@Controller('v1/workspaces')
export class WorkspacesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly topics: EventTopicsService,
    private readonly bus: Bus,
  ) {}

  @Get()
  @Allow('root')
  @ApiOperation({ summary: 'List workspaces' })
  @Returns(pageOf(workspaceSchema))
  async list(@Query({ schema: pageQuery }) { limit, cursor }: PageQuery): Promise<Page<WorkspaceView>> {
    const name = MoreThan(decodeCursor(cursor, workspaceName) ?? '');
    const rows = await this.database.transaction((tx) =>
      tx.manager.find(WorkspaceEntity, {
        select: {
          name: true,
          kafkaTopics: true,
          mailSenders: true,
          eventsPerSecond: true,
          waitingRuns: true,
          createdAt: true,
        },
        where: { name },
        order: { name: 'ASC' },
        take: limit + 1,
      }),
    );
    return toPage(rows.map(await this.viewer()), limit, (workspace) => workspace.name);
  }

  @Post()
  @Allow('root')
  @ApiOperation({ summary: 'Make a workspace and its first admin key' })
  @Returns(createdWorkspaceSchema, 201)
  async create(
    @Body({ schema: newWorkspaceSchema }) body: NewWorkspace,
    @Audited('workspace.create') audit: Audit,
  ): Promise<WorkspaceView & { key: string }> {
    const { name, kafkaTopics = [], mailSenders = [], ...limits } = body;
    const created = await this.catalog.change(async (change) => {
      demandRoom('workspaces', await change.tx.manager.count(WorkspaceEntity));
      const row = await this.catalog.addWorkspace(change, { name, kafkaTopics, mailSenders, ...limits });
      if (!row) throw new Problem(409, 'exists', `There is already a workspace "${name}".`);
      const first = await addKey(change, { workspace: name, name: 'First admin key', role: 'admin' });
      const details = { kafkaTopics, mailSenders, ...limits, keyId: first.row.id };
      await audit.record(change.tx, { workspace: name, target: name, details });
      return { row, key: first.key };
    });
    await this.topics.offer(name);
    return { ...(await this.viewer())(created.row), key: created.key };
  }

  @Get(':name')
  @Allow('root')
  @ApiOperation({ summary: 'Read what a workspace is allowed' })
  @Returns(workspaceSchema)
  async get(@Param('name', { schema: workspaceName }) name: string): Promise<WorkspaceView> {
    return (await this.viewer())(await this.database.transaction((tx) => find(tx, name)));
  }

  @Patch(':name')
  @Allow('root')
  @ApiOperation({
    summary: 'Set what a workspace is allowed',
    description: 'A list that is given replaces the stored one.',
  })
  @Returns(workspaceSchema)
  async allow(
    @Param('name', { schema: workspaceName }) name: string,
    @Body({ schema: allowancesSchema }) allowances: Allowances,
    @Audited('workspace.allow') audit: Audit,
  ): Promise<WorkspaceView> {
    const viewOf = await this.viewer();
    return this.catalog.change(async ({ tx, revision }) => {
      await tx.manager.update(WorkspaceEntity, { name }, { ...allowances, revision });
      // What was owed at the old rate would hold up the new.
      if (allowances.eventsPerSecond !== undefined)
        await tx.query('delete from catalog.rates where workspace = $1', [name]);
      await audit.record(tx, { workspace: name, details: allowances });
      return viewOf(await find(tx, name));
    });
  }

  private async viewer(): Promise<(row: WorkspaceRow) => WorkspaceView> {
    const faults = await this.bus.eventTopicFaults();
    return ({ name, kafkaTopics, mailSenders, eventsPerSecond, waitingRuns, createdAt }) => ({
      name,
      kafkaTopics,
      mailSenders,
      eventsPerSecond,
      waitingRuns,
      createdAt: formatInstant(createdAt),
      topicFault: faults.get(name),
    });
  }
}
