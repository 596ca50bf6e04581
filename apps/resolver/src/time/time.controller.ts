import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Allow, Caller, type Principal, Problem, Returns } from '@morrow/service';
import {
  findZone,
  formatInstant,
  periodsOf,
  previewSchedule,
  readSchedule,
  type Refusal,
  resolveTiming,
  searchZones,
  type TimeSettings,
} from '@morrow/time';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import {
  type OccurrencesAnswer,
  type OccurrencesRequest,
  occurrencesRequestSchema,
  occurrencesSchema,
  type ResolutionAnswer,
  resolutionSchema,
  type ResolveRequest,
  resolveRequestSchema,
  type ZoneAnswer,
  type ZoneQuery,
  zoneQuerySchema,
  zoneSchema,
  type ZonesAnswer,
  type ZoneSearch,
  zoneSearchSchema,
  zonesSchema,
} from './time.schema.js';

const PERIODS = { from: Date.UTC(1970, 0, 1), to: Date.UTC(2101, 0, 1) };

@ApiTags('Time')
@Controller('v1/time')
export class TimeController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Post('resolve')
  @Allow('viewer')
  @ApiOperation({ summary: 'Work out when a timing would end, and why' })
  @Returns(resolutionSchema)
  async resolve(
    @Caller() caller: Principal,
    @Body({ schema: resolveRequestSchema }) body: ResolveRequest,
  ): Promise<ResolutionAnswer> {
    const { timing, now = this.database.now() } = body;
    refuseTokens('timing', timing, 'unreadable');
    const result = resolveTiming(timing, {
      reference: now,
      now,
      settings: await this.settingsOf(caller, body.workspace),
    });
    if (!result.ok) throw problemOf('timing', result);
    const { dueAt, skip, explanation, notes } = result;
    return { at: formatInstant(dueAt), skip, explanation, notes };
  }

  @Post('occurrences')
  @Allow('viewer')
  @ApiOperation({ summary: "List a schedule's next occurrences" })
  @Returns(occurrencesSchema)
  async occurrences(
    @Caller() caller: Principal,
    @Body({ schema: occurrencesRequestSchema }) body: OccurrencesRequest,
  ): Promise<OccurrencesAnswer> {
    refuseTokens('schedule', body.schedule, 'bad_schedule');
    const read = readSchedule(body.schedule, await this.settingsOf(caller, body.workspace));
    if (!read.ok) throw problemOf('schedule', read);
    const { occurrences, dropped } = previewSchedule(read.schedule, body.after ?? this.database.now(), body.count);
    return {
      description: read.schedule.description,
      timezone: read.schedule.timezone,
      defaultDst: read.schedule.defaultDst,
      occurrences: occurrences.map((entry) => ({ ...entry, at: formatInstant(entry.at) })),
      dropped: dropped.map((entry) => ({ ...entry, at: formatInstant(entry.at) })),
    };
  }

  @Get('zone')
  @Allow('viewer')
  @ApiOperation({ summary: 'Look up a time zone and its clock changes' })
  @Returns(zoneSchema)
  zone(@Query({ schema: zoneQuerySchema }) { name }: ZoneQuery): ZoneAnswer {
    const found = findZone(name);
    if (!found.ok) throw problemOf('name', found);
    const periods = periodsOf(found.zone, PERIODS.from, PERIODS.to).map((period, index, all) => ({
      from: formatInstant(all[index - 1]?.until ?? PERIODS.from),
      to: formatInstant(Math.min(period.until, PERIODS.to)),
      offsetMs: period.offset,
      abbreviation: period.abbreviation,
    }));
    return { name: found.zone.name, periods };
  }

  @Get('zones')
  @Allow('viewer')
  @ApiOperation({ summary: 'Search for a time zone' })
  @Returns(zonesSchema)
  zones(@Query({ schema: zoneSearchSchema }) { search }: ZoneSearch): ZonesAnswer {
    const now = this.database.now();
    return { zones: searchZones(search, 20).map((zone) => ({ name: zone.name, offsetMs: zone.offsetAt(now) })) };
  }

  private async settingsOf({ workspace }: Principal, overrides: TimeSettings | undefined): Promise<TimeSettings> {
    return { ...(await this.catalog.latest()).get(workspace)?.settings, ...overrides };
  }
}

function problemOf(root: string, { code, message, field }: Refusal): Problem {
  return new Problem(422, code, message, [{ path: field ? `${root}.${field}` : root, code, message }]);
}

function refuseTokens(root: string, keys: object, code: Refusal['code']): void {
  const [field] = Object.entries(keys).find(([, value]) => /\{[{%]/.test(JSON.stringify(value))) ?? [];
  if (field === undefined) return;
  const message = `"${field}" holds a token, and a preview has no run to fill it from. Put a sample value in its place, or simulate the workflow.`;
  throw problemOf(root, { ok: false, code, message, field });
}
