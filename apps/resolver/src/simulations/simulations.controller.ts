import { Controller, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { scenarioSchema, simulateInSlices, simulationSchema, type Simulation, type Slices } from '@morrow/engine';
import { Accepts, Allow, CallerGone, jsonOf, Problem, RawBody, Returns, Turns } from '@morrow/service';

const LONGEST_SECONDS = 20;

@ApiTags('Simulations')
@Controller('v1/simulations')
export class SimulationsController {
  private readonly turns = new Turns('simulations');

  @Post()
  @Allow('viewer')
  @ApiOperation({ summary: 'Play a scenario on a virtual clock. Nothing is sent or stored' })
  @Accepts(scenarioSchema)
  @Returns(simulationSchema)
  simulate(@RawBody() body: Buffer, @CallerGone() gone: AbortSignal): Promise<Simulation> {
    return this.turns.take(play(body), gone);
  }
}

function* play(body: Buffer): Slices<Simulation> {
  const slices = simulateInSlices(jsonOf(body) ?? {});
  for (const deadline = performance.now() + LONGEST_SECONDS * 1000; performance.now() < deadline; yield) {
    const { done, value } = slices.next();
    if (!done) continue;
    if (value.ok) return value.simulation;
    throw Problem.invalid(value.errors);
  }
  const message = `A simulation on the server may take ${LONGEST_SECONDS} seconds at most. "morrow simulate" has no such limit.`;
  throw Problem.invalid([{ path: '', code: 'too_large', message }]);
}
