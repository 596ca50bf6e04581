import { Controller, Get } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Catalog, ROLES } from '@morrow/catalog';
import { Allow, Caller, type Principal, Returns } from '@morrow/service';

const callerSchema = z
  .object({
    workspace: z.string(),
    role: z.enum(ROLES),
    root: z.boolean(),
    services: z.object({ email: z.boolean(), kafka: z.boolean() }).describe('Which actions are set up.'),
  })
  .meta({ id: 'Caller' });
type CallerView = z.output<typeof callerSchema>;

@ApiTags('Keys')
@Controller('v1/me')
export class CallerController {
  constructor(private readonly catalog: Catalog) {}

  @Get()
  @Allow('any')
  @ApiOperation({ summary: 'Tell whose key this is' })
  @Returns(callerSchema)
  get(@Caller() { workspace, role, root }: Principal): CallerView {
    return { workspace, role, root, services: this.catalog.services };
  }
}
