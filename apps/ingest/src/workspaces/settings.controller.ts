import { isDeepStrictEqual } from 'node:util';
import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, WorkspaceEntity, type Audit, type WorkspaceRow } from '@morrow/catalog';
import { LIMITS } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { scheduleBrokenBy, type Workspace } from '@morrow/engine';
import { depthOf, parseJson, stringifyJson, type JsonObject } from '@morrow/json';
import { Bus } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  Conditional,
  Problem,
  Returns,
  validate,
  type Conditions,
  type Principal,
  type State,
} from '@morrow/service';
import { namesake, timeSettingsSchema, type TimeSettings } from '@morrow/time';
import { scheduledNames } from '../workflows/workflows.store.js';
import {
  mergeSettings,
  settingsChangeSchema,
  settingsSchema,
  type SettingsChange,
  type SettingsView,
} from './settings.schema.js';

const MOST_KIB = 256;

type Stored = Pick<WorkspaceRow, 'name' | 'settings' | 'vars'>;

function viewOf({ name, settings, vars }: Stored): SettingsView {
  const { timezone = 'UTC', dateOrder, synonyms = {}, calendars = {} } = JSON.parse(settings) as TimeSettings;
  return { name, timezone, dateOrder, synonyms, calendars, vars: parseJson(vars) as JsonObject };
}

const stateOf = ({ settings, vars }: Stored): State => [settings, vars];

const namesChanged = <T extends object>(before: T, after: T): string[] =>
  Object.keys({ ...before, ...after }).filter(
    (name) => !isDeepStrictEqual(before[name as keyof T], after[name as keyof T]),
  );

/** Names only, since a variable may hold anything. */
function changesOf({ vars: varsBefore, ...before }: SettingsView, { vars, ...after }: SettingsView): string[] {
  return [...namesChanged(before, after), ...namesChanged(varsBefore, vars).map((name) => `vars.${name}`)];
}

/** Only a name that is new is refused, so that settings which already hold such a pair can still be changed. */
function refuseNamesakes(before: SettingsView, after: SettingsView): void {
  for (const key of ['synonyms', 'calendars'] as const) {
    const names = Object.keys(after[key]);
    for (const name of names.filter((one) => !Object.hasOwn(before[key], one))) {
      const other = namesake(name, names);
      if (other === undefined) continue;
      const message = `"${name}" is already there, as "${other}". Capitals and spacing do not count.`;
      throw Problem.invalid([{ path: key, code: 'exists', message }]);
    }
  }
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

function keepSchedules(workspace: Workspace, { settings }: Stored): void {
  const broken = scheduleBrokenBy(workspace, JSON.parse(settings) as TimeSettings);
  if (!broken) return;
  const advice = 'Change that workflow or switch it off first.';
  throw new Problem(
    422,
    'bad_schedule',
    `These settings would stop the schedule of "${broken.name}". ${broken.why} ${advice}`,
  );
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
  async get(@Caller() { workspace }: Principal, @Conditional() conditions: Conditions): Promise<SettingsView> {
    const row = await this.database.transaction((tx) =>
      tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace }),
    );
    conditions.tag(stateOf(row));
    return viewOf(row);
  }

  @Put()
  @Allow('admin')
  @ApiOperation({ summary: "Replace the workspace's settings" })
  @Returns(settingsSchema)
  put(
    @Caller() { workspace }: Principal,
    @Body({ schema: settingsChangeSchema }) body: SettingsChange,
    @Audited('settings.save') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<SettingsView> {
    return this.save(workspace, audit, conditions, () => body);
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
    @Audited('settings.save') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<SettingsView> {
    return this.save(workspace, audit, conditions, (stored) => mergeSettings(stored, body));
  }

  private async save(
    workspace: string,
    audit: Audit,
    conditions: Conditions,
    settingsFrom: (stored: SettingsView) => SettingsChange,
  ): Promise<SettingsView> {
    const current = (await this.catalog.latest()).get(workspace);
    const saved = await this.catalog.change(async ({ tx, revision, now }) => {
      const before = await tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace });
      conditions.demand(stateOf(before));
      const after = storedOf(workspace, settingsFrom(viewOf(before)));
      refuseNamesakes(viewOf(before), viewOf(after));
      if (after.settings !== before.settings || after.vars !== before.vars) {
        await tx.manager.update(WorkspaceEntity, { name: workspace }, { ...after, changedAt: now, revision });
      }
      if (after.settings !== before.settings) {
        if (current) keepSchedules(current, after);
        const names = await scheduledNames(tx, workspace);
        this.bus.send(
          tx,
          'commands',
          names.map((workflow) => ({ kind: 'sync-schedule', workspace, workflow, at: now })),
        );
      }
      await audit.record(tx, { target: workspace, details: { changed: changesOf(viewOf(before), viewOf(after)) } });
      return after;
    });
    conditions.tag(stateOf(saved));
    return viewOf(saved);
  }
}
