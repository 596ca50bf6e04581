import { Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, SourceEntity, touchWorkspace, type Audit, type SourceRow } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { parseJson, stringifyJson } from '@morrow/json';
import {
  Accepts,
  Allow,
  Audited,
  Caller,
  Conditional,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  RawBody,
  Returns,
  textOf,
  toPage,
  type Conditions,
  type Page,
  type PageQuery,
  type Principal,
  type State,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import type { SourceDocument } from '@morrow/workflow';
import { MoreThan, Not } from 'typeorm';
import { demandRoom } from '../capacity.js';
import { DOCUMENT_TYPES } from '../document-text.js';
import { removeDeliveries } from '../deliveries/deliveries.store.js';
import { demandSource, noSource } from './document.js';
import { SourceTopicsService } from './source-topics.service.js';
import { documentSchema, sourceViewSchema, type SourceView } from './sources.schema.js';

const documentOf = (row: SourceRow): SourceDocument => parseJson(row.document) as unknown as SourceDocument;

const stateOf = ({ text }: SourceRow): State => [text];

function viewOf(row: SourceRow, objection: string | undefined): SourceView {
  const { workspace, name, text, savedAt, fault } = row;
  const document = documentOf(row);
  return {
    name,
    document,
    text,
    savedAt: formatInstant(savedAt),
    path: document.webhook && `/hooks/${workspace}/${name}`,
    fault: objection ?? fault,
  };
}

/** A source keeps its place, unless it gets another topic or is told to read what it had left out. */
function keepsPlace(before: SourceDocument, { kafka }: SourceDocument): boolean {
  return before.kafka?.topic === kafka?.topic && (kafka?.from !== 'earliest' || before.kafka?.from === 'earliest');
}

@ApiTags('Sources')
@Controller('v1/sources')
export class SourcesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly topics: SourceTopicsService,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List sources by name' })
  @Returns(pageOf(sourceViewSchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<SourceView>> {
    const name = MoreThan(decodeCursor(cursor, keyText) ?? '');
    const rows = await this.database.transaction((tx) =>
      tx.manager.find(SourceEntity, { where: { workspace, name }, order: { name: 'ASC' }, take: limit + 1 }),
    );
    const view = await this.catalog.read();
    return toPage(
      rows.map((row) => viewOf(row, this.catalog.objectionTo(view, workspace, row.name))),
      limit,
      (source) => source.name,
    );
  }

  @Get(':name')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read a source, and what keeps it from working' })
  @Returns(sourceViewSchema)
  async get(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @Conditional() conditions: Conditions,
  ): Promise<SourceView> {
    const row = await this.database.transaction((tx) => tx.manager.findOneBy(SourceEntity, { workspace, name }));
    if (!row) throw noSource(name);
    conditions.tag(stateOf(row));
    return viewOf(row, this.catalog.objectionTo(await this.catalog.read(), workspace, name));
  }

  @Put(':name')
  @Allow('admin')
  @ApiOperation({ summary: 'Save a source', description: 'It is in force when this answers.' })
  @Accepts(documentSchema, ...DOCUMENT_TYPES)
  @Returns(sourceViewSchema)
  async put(
    @Caller() caller: Principal,
    @Param('name', { schema: keyText }) name: string,
    @RawBody() body: Buffer,
    @Audited('source.save') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<SourceView> {
    const { workspace } = caller;
    const text = textOf(body);
    const document = demandSource(name, text, await this.catalog.checkOptions(workspace));
    const saved = await this.catalog.change(async (change) => {
      const { tx, now } = change;
      demandRoom('sources', await tx.manager.countBy(SourceEntity, { workspace, name: Not(name) }));
      const before = await tx.manager.findOneBy(SourceEntity, { workspace, name });
      conditions.demand(before ? stateOf(before) : undefined);
      const reading =
        before && keepsPlace(documentOf(before), document)
          ? before
          : { topic: document.kafka?.topic ?? null, since: now, fault: null, refused: false, placed: false };
      const row = { ...reading, workspace, name, text, document: stringifyJson(document), savedAt: now };
      await tx.manager.upsert(SourceEntity, row, ['workspace', 'name']);
      await touchWorkspace(change, workspace);
      await audit.record(tx);
      return row;
    });
    await this.topics.offer(workspace, document, saved.since);
    // Not what it may have become since: the caller's next write would replace that unseen.
    const { fault } = await this.get(caller, name, conditions);
    conditions.tag(stateOf(saved));
    return viewOf({ ...saved, fault }, undefined);
  }

  @Delete(':name')
  @Allow('admin')
  @ApiOperation({ summary: 'Delete a source', description: 'The runs that it started go on.' })
  @Returns(undefined, 204)
  async delete(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @Audited('source.delete') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<void> {
    await this.catalog.change(async (change) => {
      const row = await change.tx.manager.findOneBy(SourceEntity, { workspace, name });
      if (!row) throw noSource(name);
      conditions.demand(stateOf(row));
      await change.tx.manager.delete(SourceEntity, { workspace, name });
      await removeDeliveries(change.tx, workspace, name);
      await audit.record(change.tx);
      await touchWorkspace(change, workspace);
    });
  }
}
