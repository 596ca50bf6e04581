import { setImmediate as breathe } from 'node:timers/promises';
import { scenarioSchema, simulateInSlices, type Simulation, simulationSchema } from '@morrow/engine';
import { Accepts, Allow, jsonOf, Problem, RawBody, Returns } from '@morrow/service';
import { Controller, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';

const LONGEST_BUSY_MS = 5;
const LONGEST_SECONDS = 20;
const MOST_WAITING = 16;

@ApiTags('Simulations')
@Controller('v1/simulations')
export class SimulationsController {
  /** They take turns, so that memory holds one at a time. */
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  @Post()
  @Allow('viewer')
  @ApiOperation({ summary: 'Play a scenario on a virtual clock. Nothing is sent or stored' })
  @Accepts(scenarioSchema)
  @Returns(simulationSchema)
  simulate(@RawBody() body: Buffer): Promise<Simulation> {
    if (this.waiting >= MOST_WAITING)
      throw new Problem(429, 'overloaded', `At most ${MOST_WAITING} simulations may wait their turn.`);
    this.waiting += 1;
    const played = this.last.then(() => play(jsonOf(body) ?? {})).finally(() => (this.waiting -= 1));
    this.last = played.then(
      () => undefined,
      () => undefined,
    );
    return played;
  }
}

/** Due waits share this thread, so it is given back every few milliseconds. */
async function play(scenario: unknown): Promise<Simulation> {
  const slices = simulateInSlices(scenario);
  for (const deadline = performance.now() + LONGEST_SECONDS * 1000; performance.now() < deadline; await breathe()) {
    for (const breatheAt = performance.now() + LONGEST_BUSY_MS; performance.now() < breatheAt;) {
      const { done, value } = slices.next();
      if (!done) continue;
      if (value.ok) return value.simulation;
      throw Problem.invalid(value.errors);
    }
  }
  const message = `A simulation on the server may take ${LONGEST_SECONDS} seconds at most. "morrow simulate" has no such limit.`;
  throw Problem.invalid([{ path: '', code: 'too_large', message }]);
}
