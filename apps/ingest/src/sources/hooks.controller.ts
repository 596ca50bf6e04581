import { Controller, Param, Post, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, type Delivery } from '@morrow/catalog';
import { newId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus, sourceDeadLetter } from '@morrow/messaging';
import { Accepts, Problem, PublicToSenders, RawBody, Returns } from '@morrow/service';
import type { Reply } from '@morrow/sources';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { AcceptanceClock } from '../events/acceptance.clock.js';
import { traceOf } from '../events/event.reader.js';
import { IntakeService } from '../events/intake.service.js';
import { Deliveries } from '../deliveries/deliveries.service.js';
import { takenSchema } from './sources.schema.js';

const answer = (response: FastifyReply, { contentType, body }: Reply): void =>
  void response.status(200).type(contentType).send(Buffer.from(body));

@ApiTags('Sources')
@Controller('hooks')
export class HooksController {
  constructor(
    private readonly intake: IntakeService,
    private readonly catalog: Catalog,
    private readonly database: Database,
    private readonly clock: AcceptanceClock,
    private readonly bus: Bus,
    private readonly deliveries: Deliveries,
  ) {}

  @Post(':workspace/:name')
  @PublicToSenders()
  @ApiOperation({
    summary: "Take a source's webhook",
    description:
      'It needs a signature, and no key. A verified body that cannot be mapped is kept as a dead letter. Slack and ' +
      'Twilio, which act on the answer, get an empty one.',
  })
  @Accepts(z.unknown(), 'application/json', 'application/x-www-form-urlencoded')
  @Returns(takenSchema)
  async take(
    @Param('workspace') workspaceName: string,
    @Param('name') name: string,
    @Req() { url, headers }: FastifyRequest,
    @RawBody() body: Buffer,
    @Res() response: FastifyReply,
  ): Promise<void> {
    const intake = await this.intake.begin();
    const { workspaces, sources, deliveries } = intake.view;
    const [workspace, source] = [workspaces.get(workspaceName), sources.get(workspaceName)?.get(name)?.source];
    if (!workspace || !source?.webhook)
      throw new Problem(404, 'not_found', 'No source takes requests at this address.');
    const { webhook } = source;
    const request = {
      url,
      body,
      headers: Object.fromEntries(Object.entries(headers).map(([key, value]) => [key, String(value)])),
    };
    const doubt = webhook.doubt(
      request,
      this.valuesOf(webhook.secrets, deliveries.get(workspaceName)),
      this.database.now(),
    );
    if (doubt) {
      this.deliveries.noteRefusal(workspaceName, name, this.clock.now(), doubt);
      throw new Problem(401, 'bad_signature', doubt);
    }

    const now = this.clock.now();
    const input = { ...webhook.inputOf(request, newId(now)), timestamp: now };
    const outcome = await source.read(input, { workspace, now });
    const { events, failure, challenge, id = input.id } = outcome;
    if (challenge) {
      this.deliveries.note(workspaceName, name, now, input, outcome);
      return answer(response, challenge);
    }
    const extensions = traceOf(request.headers);
    const arrivals = events.map((event) => ({ ...event, extensions }));
    const sequence = this.intake.sequence++;
    const { ids } = await this.intake.accept(intake, workspaceName, arrivals, 'source');
    const given = { ...input, id, source: name, acceptedAt: now, sequence, items: failure?.items };
    const letter = failure && sourceDeadLetter(workspaceName, given, failure.reason);
    if (letter) await this.bus.publish('dead-letters', [letter], { deadlineMs: intake.deadline - performance.now() });
    this.deliveries.note(workspaceName, name, now, input, outcome);
    const taken = JSON.stringify({ ids, deadLetter: letter?.id });
    answer(response, webhook.scheme.reply ?? { contentType: 'application/json', body: taken });
  }

  /** One that has been deleted verifies nothing, and neither does a login. */
  private valuesOf(names: readonly string[], delivery?: Delivery): string[] {
    return names.flatMap((name) => {
      const secret = delivery?.secrets.get(name);
      return delivery && secret?.kind === 'value'
        ? this.catalog.vault.decrypt(delivery.workspace, name, secret.sealed)
        : [];
    });
  }
}
