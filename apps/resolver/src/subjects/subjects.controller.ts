import { Controller, Delete, Get, Param, Patch, Put } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { LIMITS } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { SUBJECTS, type SubjectChange } from '@morrow/engine';
import { depthOf, isJsonObject, RawJson } from '@morrow/json';
import { Bus } from '@morrow/messaging';
import {
  Accepts,
  Allow,
  awaitBacklog,
  Caller,
  jsonOf,
  keyText,
  permits,
  Problem,
  RawBody,
  Returns,
  textOf,
  type Principal,
} from '@morrow/service';
import { z } from 'zod';
import { Decider } from '../deciding/decider.service.js';
import { readEntries } from '../deciding/snapshot.store.js';

const attributesSchema = z.record(z.string(), z.unknown()).meta({ id: 'SubjectAttributes' });
const CATCH_UP_MS = 5000;

function attributesIn(body: Buffer): string {
  const refuse = (code: string, message: string): Problem => Problem.invalid([{ path: '', code, message }], code);
  if (!isJsonObject(jsonOf(body) ?? null))
    throw refuse('invalid', "The body must be a JSON object: the subject's attributes.");
  const text = textOf(body).trim();
  if (depthOf(text) > LIMITS.eventDepth)
    throw refuse('too_deep', `Attributes may be nested ${LIMITS.eventDepth} levels deep at most.`);
  return text;
}

@ApiTags('Subjects')
@Controller('v1/subjects')
export class SubjectsController {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly decider: Decider,
  ) {}

  @Get(':id')
  @Allow('viewer')
  @ApiOperation({ summary: "Read a subject's attributes" })
  @Returns(attributesSchema)
  async read(@Caller() { workspace }: Principal, @Param('id', { schema: keyText }) id: string): Promise<RawJson> {
    const [row] = await readEntries(this.database, [{ workspace, collection: SUBJECTS, key: id }]);
    if (!row) throw new Problem(404, 'not_found', `No attributes are stored for the subject "${id}".`);
    return new RawJson(row.value);
  }

  @Put(':id')
  @Allow('producer')
  @ApiOperation({ summary: "Replace a subject's attributes; the waits that read them move" })
  @Accepts(attributesSchema)
  @Returns(attributesSchema)
  replace(
    @Caller() caller: Principal,
    @Param('id', { schema: keyText }) id: string,
    @RawBody() body: Buffer,
  ): Promise<RawJson> {
    return this.change(caller, id, { replace: attributesIn(body) });
  }

  @Patch(':id')
  @Allow('producer')
  @ApiOperation({
    summary: 'Merge attributes into a subject at every depth; null removes one',
    description: 'A key that may not read gets back only what it sent.',
  })
  @Accepts(attributesSchema)
  @Returns(attributesSchema)
  merge(
    @Caller() caller: Principal,
    @Param('id', { schema: keyText }) id: string,
    @RawBody() body: Buffer,
  ): Promise<RawJson> {
    return this.change(caller, id, { merge: attributesIn(body) });
  }

  @Delete(':id')
  @Allow('producer')
  @ApiOperation({ summary: "Delete a subject's attributes and cancel its runs" })
  @Returns(undefined, 204)
  async remove(@Caller() { workspace }: Principal, @Param('id', { schema: keyText }) subject: string): Promise<void> {
    // Events that were accepted earlier must not bring the subject or its runs back afterwards.
    await awaitBacklog(this.bus, 'triggers', workspace, CATCH_UP_MS);
    await this.database.transaction(async (tx) => {
      await this.decider.apply(tx, [{ kind: 'removeSubject', workspace, subject }]);
      this.bus.send(tx, 'commands', [{ kind: 'cancel-runs', workspace, of: { subject }, at: this.database.now() }]);
    });
    await awaitBacklog(this.bus, 'commands', workspace, CATCH_UP_MS);
  }

  private async change(caller: Principal, subject: string, change: SubjectChange): Promise<RawJson> {
    const { workspace } = caller;
    const { attributes = '{}', refusal } = await this.decider.commitOne({
      kind: 'changeSubject',
      workspace,
      subject,
      change,
    });
    if (refusal) throw new Problem(413, refusal.code, refusal.message);
    return new RawJson('merge' in change && !permits(caller, 'viewer') ? change.merge : attributes);
  }
}
