import type { IncomingHttpHeaders } from 'node:http';
import { Controller, Post, Req } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Accepts, Allow, Caller, RawBody, Returns, type Principal } from '@morrow/service';
import { acceptedSchema, eventsSchema, type Accepted } from './events.schema.js';
import { readRequest } from './http.reader.js';
import { IntakeService } from './intake.service.js';

@ApiTags('Events')
@Controller('v1/events')
export class EventsController {
  constructor(private readonly intake: IntakeService) {}

  @Post()
  @Allow('producer')
  @ApiOperation({
    summary: 'Send events',
    description:
      "One event or a list, also in CloudEvents' structured, batch and binary modes. One bad event refuses the " +
      'whole list. A 503 leaves open whether the events were stored: with ids, sending them again is safe.',
  })
  @Accepts(eventsSchema, 'application/json', 'application/cloudevents+json', 'application/cloudevents-batch+json')
  @Returns(acceptedSchema, 202)
  async send(
    @Caller() caller: Principal,
    @Req() request: { headers: IncomingHttpHeaders },
    @RawBody() body: Buffer,
  ): Promise<Accepted> {
    const arrivals = readRequest(request.headers, body);
    return this.intake.accept(await this.intake.begin(), caller.workspace, arrivals, 'http');
  }
}
