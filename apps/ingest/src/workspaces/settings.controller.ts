import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, WorkspaceEntity, type WorkspaceRow } from '@morrow/catalog';
import { LIMITS } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { depthOf, type JsonObject, parseJson, stringifyJson } from '@morrow/json';
import { Bus } from '@morrow/messaging';
import { Allow, Caller, type Principal, Problem, Returns, validate } from '@morrow/service';
import { type TimeSettings, timeSettingsSchema } from '@morrow/time';
import { scheduledNames } from '../workflows/workflows.store.js';
import {
  mergeSettings,
  type SettingsChange,
  settingsChangeSchema,
  settingsSchema,
  type SettingsView,
} from './settings.schema.js';

const MOST_KIB = 256;

type Stored = Pick<WorkspaceRow, 'name' | 'settings' | 'vars'>;

function viewOf({ name, settings, vars }: Stored): SettingsView {
  const { timezone = 'UTC', dateOrder, synonyms = {}, calendars = {} } = JSON.parse(settings) as TimeSettings;
  return { name, timezone, dateOrder, synonyms, calendars, vars: parseJson(vars) as JsonObject };
}

function storedOf(workspace: string, { name = workspace, vars, ...time }: SettingsChange): Stored {
  if (name !== workspace) {
    throw Problem.invalid([
      { path: 'name', code: 'name_mismatch', message: `This key's workspace is "${workspace}".` },
    ]);
  }
  const text = stringifyJson(vars ?? {});
  if (Buffer.byteLength(text + stringifyJson(time)) > MOST_KIB * 1024) {
    throw new Problem(413, 'too_large', `A workspace's settings and vars may be ${MOST_KIB} KiB at most.`);
  }
  if (depthOf(text) > LIMITS.eventDepth) {
    throw Problem.invalid([
      { path: 'vars', code: 'too_deep', message: `May be nested ${LIMITS.eventDepth} levels deep at most.` },
    ]);
  }
  const given = Object.fromEntries(Object.entries(time).filter(([, value]) => value !== null && value !== undefined));
  return { name, settings: JSON.stringify(validate(timeSettingsSchema, given)), vars: text };
}

@ApiTags('Workspaces')
@Controller('v1/workspace')
export class SettingsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: "Read the workspace's settings" })
  @Returns(settingsSchema)
  async get(@Caller() { workspace }: Principal): Promise<SettingsView> {
    return viewOf(
      await this.database.transaction((tx) => tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace })),
    );
  }

  @Put()
  @Allow('admin')
  @ApiOperation({ summary: "Replace the workspace's settings" })
  @Returns(settingsSchema)
  put(
    @Caller() { workspace }: Principal,
    @Body({ schema: settingsChangeSchema }) body: SettingsChange,
  ): Promise<SettingsView> {
    return this.save(workspace, () => body);
  }

  @Patch()
  @Allow('admin')
  @ApiOperation({
    summary: "Change some of the workspace's settings",
    description: 'A JSON merge patch: objects are merged, and null removes a setting or an entry.',
  })
  @Returns(settingsSchema)
  patch(
    @Caller() { workspace }: Principal,
    @Body({ schema: settingsChangeSchema }) body: SettingsChange,
  ): Promise<SettingsView> {
    return this.save(workspace, (stored) => mergeSettings(stored, body));
  }

  private save(workspace: string, settingsFrom: (stored: SettingsView) => SettingsChange): Promise<SettingsView> {
    return this.catalog.change(async ({ tx, revision, now }) => {
      const before = await tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace });
      const after = storedOf(workspace, settingsFrom(viewOf(before)));
      if (after.settings !== before.settings || after.vars !== before.vars) {
        await tx.manager.update(WorkspaceEntity, { name: workspace }, { ...after, changedAt: now, revision });
      }
      if (after.settings !== before.settings) {
        const names = await scheduledNames(tx, workspace);
        this.bus.send(
          tx,
          'commands',
          names.map((workflow) => ({ kind: 'sync-schedule', workspace, workflow, at: now })),
        );
      }
      return viewOf(after);
    });
  }
}
