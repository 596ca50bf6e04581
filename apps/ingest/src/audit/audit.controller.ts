import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { isId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { parseJson, type JsonObject } from '@morrow/json';
import { Allow, Caller, decodeCursor, pageOf, Returns, toPage, type Page, type Principal } from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { z } from 'zod';
import { auditQuery, entrySchema, type AuditQuery, type Entry } from './audit.schema.js';
import { listEntries, type EntryRow } from './audit.store.js';

const position = z.tuple([z.int(), z.string().refine(isId)]);

const objectIn = (text: string | null): JsonObject | undefined => (text ? (parseJson(text) as JsonObject) : undefined);

const viewOf = (row: EntryRow): Entry => ({
  ...row,
  at: formatInstant(row.at),
  target: row.target ?? undefined,
  filter: objectIn(row.filter),
  details: objectIn(row.details),
  count: row.count ?? undefined,
});

@ApiTags('Audit')
@Controller('v1/audit')
export class AuditController {
  constructor(private readonly database: Database) {}

  @Get()
  @Allow('admin')
  @ApiOperation({ summary: 'List the changes that were made through the API, newest first' })
  @Returns(pageOf(entrySchema))
  async list(@Caller() caller: Principal, @Query({ schema: auditQuery }) query: AuditQuery): Promise<Page<Entry>> {
    const rows = await listEntries(this.database, caller, query, decodeCursor(query.cursor, position), query.limit + 1);
    const { items, next } = toPage(rows, query.limit, ({ at, id }) => [at, id]);
    return { items: items.map(viewOf), next };
  }
}
