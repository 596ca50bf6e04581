import { Controller, Get, Header } from '@nestjs/common';
import { ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Problem } from '../http/problem.js';
import { Public, Returns } from '../http/route.decorators.js';
import { Metrics } from '../runtime/metrics.js';
import { Health } from './health.js';

const healthySchema = z.object({ status: z.literal('ok') }).meta({ id: 'Healthy' });
type Healthy = z.output<typeof healthySchema>;

function unless(reasons: string[], code: string): Healthy {
  if (reasons.length) throw new Problem(503, code, `${reasons.join('. ')}.`);
  return { status: 'ok' };
}

@ApiTags('Health')
@Controller()
export class HealthController {
  constructor(
    private readonly health: Health,
    private readonly registry: Metrics,
  ) {}

  @Get('health/live')
  @Public()
  @ApiOperation({ summary: 'Fails when there is work, Postgres and Kafka answer, and nothing advances' })
  @Returns(healthySchema)
  async live(): Promise<Healthy> {
    return unless((await this.health.check()).stuck, 'stuck');
  }

  @Get('health/ready')
  @Public()
  @ApiOperation({ summary: 'Fails while Postgres or Kafka does not answer' })
  @Returns(healthySchema)
  async ready(): Promise<Healthy> {
    return unless((await this.health.check()).unready, 'not_ready');
  }

  @Get('metrics')
  @Public()
  @ApiOperation({ summary: "This process's Prometheus metrics" })
  @ApiProduces('text/plain')
  @Header('content-type', Metrics.PROMETHEUS_CONTENT_TYPE)
  @Returns(z.string())
  metrics(): Promise<string> {
    return this.registry.metrics();
  }
}
