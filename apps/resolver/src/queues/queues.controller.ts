import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { entriesOfLine, LINES, pauseLine, queueLine, type Line, type StepAddress } from '@morrow/engine';
import {
  Allow,
  Audited,
  Caller,
  decodeCursor,
  keyText,
  pageOf,
  pageQuery,
  Problem,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { z } from 'zod';
import { Decider } from '../deciding/decider.service.js';
import { readEntries, readPages } from '../deciding/snapshot.store.js';

const queueSchema = z
  .object({
    kind: z.enum(['queue', 'lock']),
    name: z.string().describe("A step's own queue is named workflow/step"),
    shared: z.boolean(),
    depth: z.int().describe('The waits in a queue; for a lock, its holder and those behind it'),
    lastSlot: z.iso.datetime().optional(),
    first: z
      .object({ run: z.string(), step: z.string() })
      .optional()
      .describe('Next to leave the queue, or holding the lock'),
  })
  .meta({ id: 'Queue' });
type QueueView = z.output<typeof queueSchema>;

const resetSchema = z
  .strictObject({
    name: keyText.describe("As it is listed: a step's own queue is workflow/step"),
    shared: z.boolean().optional().describe("Only needed where a shared queue has the name of a step's"),
  })
  .meta({ id: 'QueueReset' });

const position = z.string().refine((key) => !key.includes('\0'));

@ApiTags('Queues')
@Controller('v1/queues')
export class QueuesController {
  constructor(
    private readonly database: Database,
    private readonly decider: Decider,
  ) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'List the locks that are held and the queues in recent use, with their depth' })
  @Returns(pageOf(queueSchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: pageQuery }) { limit, cursor }: PageQuery,
  ): Promise<Page<QueueView>> {
    const after = decodeCursor(cursor, position) ?? '';
    const rows = await readPages(this.database, [{ workspace, collection: LINES, key: after, limit: limit + 1 }]);
    const { items: lines, next } = toPage(rows, limit, ({ key }) => key);
    const items = lines.filter(({ key }) => !key.startsWith(pauseLine('')));
    const fronts = items.map(({ key }) => ({ workspace, collection: entriesOfLine(key), key: '', limit: 1 }));
    const firsts = new Map(
      (await readPages(this.database, fronts)).map(({ n, value }) => [n - 1, JSON.parse(value) as StepAddress]),
    );
    const views = items.map(({ key, value }, index): QueueView => {
      const { depth, lastSlot } = JSON.parse(value) as Line;
      const [kind, ...name] = key.split('/');
      return {
        kind: kind === 'lock' ? 'lock' : 'queue',
        name: name.join('/'),
        shared: kind !== 'step',
        depth,
        lastSlot: lastSlot === undefined ? undefined : formatInstant(lastSlot),
        first: firsts.get(index),
      };
    });
    return { items: views, next };
  }

  @Post('reset')
  @Allow('operator')
  @ApiOperation({ summary: "Forget an empty queue's last slot, so that the next wait counts from now" })
  @Returns(undefined, 204)
  async reset(
    @Caller() { workspace }: Principal,
    @Body({ schema: resetSchema }) { name, shared }: z.output<typeof resetSchema>,
    @Audited('queue.reset') audit: Audit,
  ): Promise<void> {
    const lines = [...(shared === false ? [] : [queueLine(name)]), ...(shared ? [] : [`step/${name}`])];
    const found = await readEntries(
      this.database,
      lines.map((key) => ({ workspace, collection: LINES, key })),
    );
    const line = lines[Math.min(...found.map(({ n }) => n)) - 1];
    if (line === undefined) throw new Problem(404, 'not_found', `No queue "${name}" is in use.`);
    const depth = await this.decider.commitOne({ kind: 'resetQueue', workspace, line }, (tx, [left]) =>
      audit.record(tx, { target: name, count: left === 0 ? 1 : 0 }),
    );
    if (depth > 0)
      throw new Problem(409, 'not_empty', `The queue has a depth of ${depth}. Only an empty one can be reset.`);
  }
}
