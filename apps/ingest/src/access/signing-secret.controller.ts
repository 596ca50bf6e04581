import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, newSigningSecret, SIGNING_SECRET, WorkspaceEntity, type Audit } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Allow, Audited, Caller, Conditional, Returns, type Conditions, type Principal } from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { z } from 'zod';
import { instantText } from '../shapes.js';

const OVERLAP_MS = 24 * 3_600_000;

const signingSecretSchema = z
  .object({
    secret: z.string().describe('Receivers verify webhooks with it, by the Standard Webhooks scheme.'),
    previousSignsUntil: instantText.optional().describe('Until then, webhooks are signed with the previous one too.'),
  })
  .meta({ id: 'SigningSecret' });
type SigningSecret = z.output<typeof signingSecretSchema>;

const rotationSchema = z
  .strictObject({ keepPrevious: z.boolean().default(true).describe('False ends the previous secret at once.') })
  .prefault({});
type Rotation = z.output<typeof rotationSchema>;

@ApiTags('Secrets')
@Controller('v1/workspace/signing-secret')
export class SigningSecretController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Get()
  @Allow('admin')
  @ApiOperation({ summary: 'Read the signing secret' })
  @Returns(signingSecretSchema)
  async get(@Caller() { workspace }: Principal, @Conditional() conditions: Conditions): Promise<SigningSecret> {
    const { signingSecret, previousSignsUntil: until } = await this.database.transaction((tx) =>
      tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace }),
    );
    // As it is stored, encrypted, so the tag tells nothing of the secret.
    conditions.tag([signingSecret]);
    return {
      secret: this.catalog.vault.decrypt(workspace, SIGNING_SECRET, signingSecret),
      previousSignsUntil: until && until > this.database.now() ? formatInstant(until) : undefined,
    };
  }

  @Post('rotate')
  @Allow('admin')
  @ApiOperation({ summary: 'Replace the signing secret', description: 'The previous one signs too for 24 hours.' })
  @Returns(signingSecretSchema)
  rotate(
    @Caller() { workspace }: Principal,
    @Body({ schema: rotationSchema }) { keepPrevious }: Rotation,
    @Audited('signing-secret.rotate') audit: Audit,
    @Conditional() conditions: Conditions,
  ): Promise<SigningSecret> {
    const secret = newSigningSecret();
    return this.catalog.change(async (change) => {
      const { tx, revision, now } = change;
      const { signingSecret } = await tx.manager.findOneByOrFail(WorkspaceEntity, { name: workspace });
      conditions.demand([signingSecret]);
      const sealed = await this.catalog.seal(change, workspace, SIGNING_SECRET, secret);
      const until = keepPrevious ? now + OVERLAP_MS : null;
      await tx.manager.update(
        WorkspaceEntity,
        { name: workspace },
        {
          signingSecret: sealed,
          previousSigningSecret: keepPrevious ? signingSecret : null,
          previousSignsUntil: until,
          revision,
        },
      );
      await audit.record(tx, { target: workspace, details: { keepPrevious } });
      conditions.tag([sealed]);
      return { secret, previousSignsUntil: until ? formatInstant(until) : undefined };
    });
  }
}
