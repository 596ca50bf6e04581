import { Controller, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog, rotateKey, RotationRefused, type Audit, type Rotation } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { Allow, Audited, Problem, Returns } from '@morrow/service';
import { z } from 'zod';

const DEADLINE_MS = 10_000;

const rotationSchema = z
  .object({
    encrypted: z.int().describe('How many secrets this request encrypted again.'),
    remaining: z.int().describe('How many workspaces still need an older key. Send the request again until it is 0.'),
    hasOlderKeys: z.boolean().describe('Whether the server has more than one key.'),
  })
  .meta({ id: 'KeyRotation' });

@ApiTags('Workspaces')
@Controller('v1/workspaces')
export class RotationController {
  constructor(
    private readonly catalog: Catalog,
    private readonly database: Database,
  ) {}

  @Post('rotate-key')
  @Allow('root')
  @ApiOperation({ summary: "Encrypt every workspace's secrets with the first key of MORROW_ENCRYPTION_KEY" })
  @Returns(rotationSchema)
  async rotate(@Audited('encryption-key.rotate') audit: Audit): Promise<Rotation> {
    try {
      return await rotateKey(this.database, this.catalog.vault, audit, AbortSignal.timeout(DEADLINE_MS));
    } catch (error) {
      throw error instanceof RotationRefused ? new Problem(409, 'keys_differ', error.message) : error;
    }
  }
}
