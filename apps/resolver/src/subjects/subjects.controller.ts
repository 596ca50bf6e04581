import { Controller, Delete, Get, Param, Patch, Put, Query, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import { LIMITS } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { SUBJECTS, type SubjectChange } from '@morrow/engine';
import { depthOf, isJsonObject, RawJson } from '@morrow/json';
import {
  Accepts,
  Allow,
  Audited,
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
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Decider } from '../deciding/decider.service.js';
import { readEntries } from '../deciding/snapshot.store.js';
import { SubjectDeletion } from './deletion.service.js';
import {
  deletionQuery,
  erasurePreviewSchema,
  erasureSchema,
  type DeletionQuery,
  type Erasure,
} from './erasure.schema.js';
import { findErasure, previewErasure } from './erasures.store.js';

const attributesSchema = z.record(z.string(), z.unknown()).meta({ id: 'SubjectAttributes' });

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
    private readonly deletion: SubjectDeletion,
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
  @ApiOperation({
    summary: "Delete a subject's attributes and cancel its runs, and erase it if asked",
    description: 'An erasure that is done within ten seconds is a 200, and any other a 202.',
  })
  @ApiResponse({
    status: 200,
    description: 'Erased, or counted.',
    standardSchema: z.union([erasureSchema, erasurePreviewSchema]),
  })
  @ApiResponse({ status: 202, description: 'The erasure goes on.', standardSchema: erasureSchema })
  @Returns(undefined, 204)
  async remove(
    @Caller() caller: Principal,
    @Param('id', { schema: keyText }) subject: string,
    @Query({ schema: deletionQuery }) { erase, dryRun }: DeletionQuery,
    @Audited('subject.erase') audit: Audit,
    @Res() response: FastifyReply,
  ): Promise<void> {
    const { workspace } = caller;
    if (!erase) return this.deletion.delete(workspace, subject).then(() => void response.send());
    if (!permits(caller, 'admin'))
      throw new Problem(403, 'forbidden', `Erasing needs the role admin, and the key has the role ${caller.role}.`);
    if (dryRun) return void response.status(200).send(await previewErasure(this.database, workspace, subject));
    const erasure = await this.deletion.erase(workspace, subject, audit);
    void response.status(erasure?.status === 'done' ? 200 : 202).send(erasure);
  }

  @Get(':id/erasure')
  @Allow('viewer')
  @ApiOperation({ summary: "Read how far a subject's latest erasure is" })
  @Returns(erasureSchema)
  async erasure(
    @Caller() { workspace }: Principal,
    @Param('id', { schema: keyText }) subject: string,
  ): Promise<Erasure> {
    const erasure = await findErasure(this.database, workspace, subject);
    if (!erasure) throw new Problem(404, 'not_found', 'No erasure of this subject is on record.');
    return erasure;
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
