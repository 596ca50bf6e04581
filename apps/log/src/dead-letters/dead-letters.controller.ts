import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import type { DeadLetter } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus, Consumes, Unreplayable, type Batch } from '@morrow/messaging';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  keyText,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { z } from 'zod';
import {
  deadLetterDetailSchema,
  deadLetterPageSchema,
  replayedSchema,
  replaySchema,
  type DeadLetterDetail,
  type DeadLetterView,
  type Replay,
  type Replayed,
} from './dead-letter.schema.js';
import { letterDetail, letterView } from './dead-letter.view.js';
import {
  findLetter,
  listLetters,
  listLettersOf,
  putLetters,
  removeLetter,
  type StoredLetter,
} from './dead-letters.store.js';
import { SourceReplay } from './source-replay.service.js';

const REPLAYS_AT_ONCE = 100;

const positionSchema = z.object({ at: z.int(), id: keyText, sequence: z.int().optional() });

@ApiTags('Dead letters')
@Controller('v1/dead-letters')
export class DeadLettersController {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly sources: SourceReplay,
  ) {}

  @Consumes('dead-letters')
  keep({ messages, tx }: Batch<DeadLetter>): Promise<void> {
    return putLetters(tx, messages);
  }

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List the messages that were set aside, newest first' })
  @Returns(deadLetterPageSchema)
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<DeadLetterView>> {
    const letters = await listLetters(this.database, workspace, decodeCursor(cursor, positionSchema), limit + 1);
    const { items, next } = toPage(letters, limit, ({ at, id }) => ({ at, id }));
    const views: DeadLetterView[] = [];
    // A preview may repeat a credential that is named further on, so each letter is read whole, one at a time.
    for (const { id } of items) {
      const letter = await findLetter(this.database, workspace, id);
      if (letter) views.push(letterView(letter));
    }
    return { items: views, next };
  }

  @Get(':id')
  @Allow('viewer')
  @ApiOperation({ summary: 'Read a dead letter, with its payload' })
  @Returns(deadLetterDetailSchema)
  async read(
    @Caller() { workspace }: Principal,
    @Param('id', { schema: keyText }) id: string,
  ): Promise<DeadLetterDetail> {
    return letterDetail(await this.find(workspace, id));
  }

  @Post(':id/replay')
  @Allow('operator')
  @ApiOperation({
    summary: 'Send a dead letter to its topic again. It returns to the list if it fails again',
    description: "A source's is mapped at once, and a 409 says why it still cannot be.",
  })
  @Returns(undefined, 204)
  async replay(
    @Caller() { workspace }: Principal,
    @Param('id', { schema: keyText }) id: string,
    @Audited('dead-letter.replay') audit: Audit,
  ): Promise<void> {
    await this.replayOne(workspace, await this.find(workspace, id), (tx) => audit.record(tx)).catch(
      (error: unknown) => {
        throw error instanceof Unreplayable ? new Problem(409, 'not_replayable', error.message) : error;
      },
    );
  }

  @Post('replay')
  @Allow('operator')
  @ApiOperation({ summary: "Map a source's dead letters again, oldest first" })
  @Returns(replayedSchema)
  async replayAll(
    @Caller() { workspace }: Principal,
    @Body({ schema: replaySchema }) { source, cursor }: Replay,
    @Audited('dead-letter.replay') audit: Audit,
  ): Promise<Replayed> {
    const after = decodeCursor(cursor, positionSchema);
    const { items, next } = toPage(
      await listLettersOf(this.database, { workspace, source }, after, REPLAYS_AT_ONCE + 1),
      REPLAYS_AT_ONCE,
      (position) => position,
    );
    const record = (tx: Tx): Promise<void> => audit.record(tx, { filter: { source }, count: 1 });
    const counts = { replayed: 0, failed: 0 };
    for (const { id } of items) {
      const letter = await findLetter(this.database, workspace, id);
      try {
        if (letter) await this.replayOne(workspace, letter, record).then(() => (counts.replayed += 1));
      } catch (error) {
        if (!(error instanceof Unreplayable)) throw error;
        counts.failed += 1;
      }
    }
    return { ...counts, next };
  }

  @Delete(':id')
  @Allow('admin')
  @ApiOperation({ summary: 'Delete a dead letter' })
  @Returns(undefined, 204)
  async delete(
    @Caller() { workspace }: Principal,
    @Param('id', { schema: keyText }) id: string,
    @Audited('dead-letter.delete') audit: Audit,
  ): Promise<void> {
    const letter = await this.find(workspace, id);
    await this.database.transaction(async (tx) => {
      if (await removeLetter(tx, workspace, letter)) await audit.record(tx);
    });
  }

  private async replayOne(workspace: string, letter: StoredLetter, record: (tx: Tx) => Promise<void>): Promise<void> {
    if (letter.origin) return this.sources.replay(workspace, letter, letter.origin, record);
    await this.database.transaction(async (tx) => {
      if (!(await removeLetter(tx, workspace, letter))) return;
      await record(tx);
      await this.bus.replay(tx, { ...letter, workspace, payload: letter.payload.toString('base64') });
    });
  }

  private async find(workspace: string, id: string): Promise<StoredLetter> {
    const letter = await findLetter(this.database, workspace, id);
    if (!letter) throw new Problem(404, 'not_found', 'There is no such dead letter.');
    return letter;
  }
}
