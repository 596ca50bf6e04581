import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '@morrow/database';
import { entriesOfLine, LINES, pauseLine, type Line, type StepAddress } from '@morrow/engine';
import {
  Allow,
  Caller,
  decodeCursor,
  pageOf,
  pageQuery,
  Returns,
  toPage,
  type Page,
  type PageQuery,
  type Principal,
} from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { z } from 'zod';
import { readPages } from '../deciding/snapshot.store.js';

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

const position = z.string().refine((key) => !key.includes('\0'));

@ApiTags('Queues')
@Controller('v1/queues')
export class QueuesController {
  constructor(private readonly database: Database) {}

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
}
