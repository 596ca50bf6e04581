import { expect, it } from '@jest/globals';
import { Capacity } from './capacity.js';
import { EndpointQueue } from './endpoint.queue.js';

const endpoint = (concurrency = 64) => ({ name: '', concurrency, running: 0, wanting: new Set<EndpointQueue>() });
const queue = (workspace = 'a', to = endpoint()) => new EndpointQueue('', workspace, to);

/** Endpoints of the workspace `a` take all that they can, and keep it. */
function hoard(capacity: Capacity, endpoints: number, weight = 2048) {
  for (const each of Array.from({ length: endpoints }, () => queue())) {
    while (capacity.freeCalls(each) > 0) capacity.countCall(each, 1);
    while (capacity.freeWeight('a', each.weight) > 0) capacity.weigh(each, weight);
  }
  return capacity;
}
const room = (capacity: Capacity, workspace: string) => [
  capacity.freeCalls(queue(workspace)) > 0,
  capacity.freeWeight(workspace, 0) > 0,
];

it('has a call and memory for a new endpoint after a thousand others took all that they could and kept it', () => {
  expect(room(hoard(new Capacity(4096), 1000), 'a')).toEqual([true, true]);
});

it('has nothing past its totals', () => {
  const capacity = hoard(new Capacity(3), 200, 1024 * 1024);
  expect([capacity.running, ...room(capacity, 'a')]).toEqual([3, false, false]);
});

it('keeps some of both for another workspace', () => {
  const capacity = hoard(new Capacity(4096), 10_000, 1024 * 1024);
  expect([room(capacity, 'a'), room(capacity, 'b')]).toEqual([
    [false, false],
    [true, true],
  ]);
});

it('gives an endpoint to one workspace alone, or in equal parts to those that want it', () => {
  const [capacity, shared] = [new Capacity(4096), endpoint()];
  const [a, b] = [queue('a', shared), queue('b', shared)];
  shared.wanting.add(a);
  while (capacity.freeCalls(a) > 0) capacity.countCall(a, 1);
  shared.wanting.add(b);
  expect([a.running, capacity.freeCalls(b)]).toEqual([64, 0]);
  for (let ended = 0; ended < 10; ended++) capacity.countCall(a, -1);
  expect([capacity.freeCalls(a), capacity.freeCalls(b)]).toEqual([0, 10]);
});
