import { once } from 'node:events';
import { request } from 'node:http';
import { setImmediate as breathe } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { Controller, Module, Post } from '@nestjs/common';
import { startTestService, TEST_KEY } from '../service.fixture.js';
import { Allow } from './route.decorators.js';
import { CallerGone, Turns } from './turns.js';

const staying = () => new AbortController().signal;

function* endless() {
  for (;;) yield;
}

function* saying(said: string[], name: string) {
  said.push(name);
  yield breathe();
  said.push(name);
  return name;
}

it('does one at a time, in order, and goes on after one that fails or leaves the line', async () => {
  const [turns, said, leaving] = [new Turns('jobs'), [], new AbortController()];
  const failing = (function* () {
    yield breathe().then(() => Promise.reject(new Error('failed')));
  })();
  const taken = [
    turns.take(saying(said, 'a'), staying()),
    turns.take(saying(said, 'gone'), leaving.signal),
    turns.take(failing, staying()),
    turns.take(saying(said, 'b'), staying()),
  ];
  leaving.abort(new Error('left'));
  const ends = (await Promise.allSettled(taken)).map(({ value, reason }) => value ?? reason.message);
  expect([ends, said.join('')]).toEqual([['a', 'left', 'failed', 'b'], 'aabb']);
});

it('refuses one that has waited too long, and the seventeenth', async () => {
  const [turns, first] = [new Turns('jobs', 5), new AbortController()];
  const running = turns.take(endless(), first.signal).catch(() => 'stopped');
  const refusals = await Promise.all(
    Array.from({ length: 16 }, () =>
      turns.take(endless(), staying()).catch((error) => `${error.status} ${error.message}`),
    ),
  );
  expect(refusals.slice(14)).toEqual([
    expect.stringMatching(/^429 Other jobs kept/),
    expect.stringMatching(/^429 At most 16 jobs/),
  ]);
  first.abort();
  expect(await running).toBe('stopped');
});

it('stops the work of a caller who hangs up', async () => {
  const [turns, seen] = [new Turns('jobs'), new EventTarget()];

  @Controller('v1/work')
  class WorkController {
    @Post()
    @Allow('viewer')
    work(@CallerGone() gone: AbortSignal) {
      seen.dispatchEvent(new Event('begun'));
      return turns.take(endless(), gone);
    }
  }
  @Module({ controllers: [WorkController] })
  class WorkModule {}

  const service = await startTestService([WorkModule]);
  try {
    const headers = { authorization: `Bearer ${TEST_KEY}` };
    const call = request(`${await service.listen()}/v1/work`, { method: 'POST', headers }).on('error', () => undefined);
    call.end();
    await once(seen, 'begun');
    const next = turns.take(saying([], 'next'), staying());
    call.destroy();
    expect(await next).toBe('next');
  } finally {
    await service.close();
  }
});
