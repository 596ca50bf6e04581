import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { DELIVERIES, type SourceDelivery } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Allow, Caller, decodeCursor, pageOf, Returns, toPage, type Page, type Principal } from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { z } from 'zod';
import { Mask } from '../masking/mask.js';
import { deliveriesQuery, deliverySchema, type DeliveriesQuery, type DeliveryView } from './deliveries.schema.js';
import { listDeliveries, type StoredDelivery } from './deliveries.store.js';
import { payloadOf } from './event.shape.js';

/** All that one source has, and few enough to be small together. */
const MOST_IN_A_PAGE = DELIVERIES.kept + 1;

function sampleOf(input: NonNullable<SourceDelivery['input']>, mask: Mask): DeliveryView['sample'] {
  const { body, key, headers, query, timestamp } = input;
  return {
    body: payloadOf(mask.text(body)),
    key: key && payloadOf(mask.text(key)),
    headers: mask.fields(headers),
    query: query && (JSON.parse(mask.text(JSON.stringify(query))) as typeof query),
    timestamp: timestamp === undefined ? undefined : formatInstant(timestamp),
  };
}

function viewOf({ at, reason, input, ...delivery }: StoredDelivery): DeliveryView {
  const values = new Set<string>();
  if (input) sampleOf(input, Mask.learning(values));
  const mask = Mask.hiding(values);
  return {
    ...delivery,
    at: formatInstant(at),
    reason: reason && mask.text(reason),
    sample: input && sampleOf(input, mask),
  };
}

@ApiTags('Event log')
@Controller('v1/event-log/deliveries')
export class DeliveriesController {
  constructor(private readonly database: Database) {}

  @Get()
  @Allow('viewer')
  @ApiOperation({
    summary: 'List the last requests and records that sources were given, newest first',
    description: `Each source keeps ${DELIVERIES.kept}, and the last request that it refused.`,
  })
  @Returns(pageOf(deliverySchema))
  async list(
    @Caller() { workspace }: Principal,
    @Query({ schema: deliveriesQuery }) { source, cursor, limit }: DeliveriesQuery,
  ): Promise<Page<DeliveryView>> {
    const most = Math.min(limit, MOST_IN_A_PAGE);
    const before = decodeCursor(cursor, z.uuid());
    const found = await listDeliveries(this.database, { workspace, source, before }, most + 1);
    return toPage(found.map(viewOf), most, ({ id }) => id);
  }
}
