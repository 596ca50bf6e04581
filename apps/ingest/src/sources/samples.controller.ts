import { stringify } from 'node:querystring';
import { Controller, Param, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog } from '@morrow/catalog';
import { newId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { memberTexts, RawJson } from '@morrow/json';
import {
  Accepts,
  Allow,
  Caller,
  jsonOf,
  keyText,
  RawBody,
  Returns,
  textOf,
  validate,
  type Principal,
} from '@morrow/service';
import { Source, type SourceInput } from '@morrow/sources';
import type { z } from 'zod';
import { DOCUMENT_TYPES } from '../document-text.js';
import { checkSource, demandSource, noSource } from './document.js';
import {
  checkSchema,
  documentSchema,
  mappedSchema,
  sampleSchema,
  type Check,
  type MappedSample,
} from './sources.schema.js';

/** Values are taken from their text, which has all their digits. */
function inputOf(
  { webhook }: Source,
  sample: z.output<typeof sampleSchema>,
  texts: ReadonlyMap<string, string>,
  id: string,
): SourceInput {
  const written = (name: 'body' | 'key'): string => {
    const value = sample[name] ?? '';
    return typeof value === 'string' ? value : (texts.get(name) ?? '');
  };
  const { headers = {}, query, timestamp } = sample;
  const body = Buffer.from(written('body'));
  if (!webhook) return { id, body, headers, timestamp, key: written('key') ? Buffer.from(written('key')) : undefined };
  const lowered = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const url = `?${stringify(query)}`;
  const request = { url, body, headers: { 'content-type': 'application/x-www-form-urlencoded', ...lowered } };
  return { ...webhook.inputOf(request, id), timestamp };
}

/** Tries a source without saving it or accepting anything. */
@ApiTags('Sources')
@Controller('v1/sources')
export class SamplesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Post(':name/check')
  @Allow('viewer')
  @ApiOperation({ summary: 'Check a source without saving it', description: 'An invalid one is a 200 too.' })
  @Accepts(documentSchema, ...DOCUMENT_TYPES)
  @Returns(checkSchema)
  async check(
    @Caller() { workspace }: Principal,
    @Param('name', { schema: keyText }) name: string,
    @RawBody() body: Buffer,
  ): Promise<Check> {
    const checked = checkSource(name, textOf(body), await this.catalog.checkOptions(workspace));
    return Array.isArray(checked) ? { valid: false, errors: checked } : { valid: true, errors: [] };
  }

  @Post(':name/test')
  @Allow('viewer')
  @ApiOperation({
    summary: 'Show what a sample maps to',
    description: 'It needs no signature, and nothing is accepted.',
  })
  @Accepts(sampleSchema)
  @Returns(mappedSchema)
  async test(
    @Caller() caller: Principal,
    @Param('name', { schema: keyText }) name: string,
    @RawBody() body: Buffer,
  ): Promise<MappedSample> {
    const sample = validate(sampleSchema, jsonOf(body));
    const texts = memberTexts(textOf(body));
    const { workspaces, sources } = await this.catalog.read();
    const workspace = workspaces.get(caller.workspace);
    const draft = typeof sample.document === 'string' ? sample.document : texts.get('document');
    const source =
      draft === undefined
        ? sources.get(caller.workspace)?.get(name)?.source
        : new Source(demandSource(name, draft, {}));
    if (!workspace || !source) throw noSource(name);
    const now = this.database.now();
    const { events, failure } = await source.read(inputOf(source, sample, texts, newId(now)), { workspace, now });
    return { events: events.map((event) => ({ ...event, data: new RawJson(event.data) })), error: failure?.reason };
  }
}
