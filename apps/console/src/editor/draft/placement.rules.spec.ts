import { expect, it } from '@jest/globals';
import { flatten, outlineOf } from './outline.js';
import { canLock, isAllowed } from './placement.rules.js';

const KINDS = ['http', 'email', 'kafka', 'redirect', 'delay', 'waitFor', 'later', 'block'] as const;
const log = { id: 'log', log: 'x' };

function refused(workflow, index, parentId?, services = { email: true, kafka: true }) {
  const parent = flatten(outlineOf(workflow)).find(({ id }) => id === parentId);
  return KINDS.filter((kind) => !isAllowed(workflow, { parent, index }, kind, services));
}

it('offers no later block or redirect anywhere inside a later block', () => {
  const workflow = { steps: [{ id: 'a', later: {}, steps: [{ id: 'b', steps: [log] }] }] };
  expect(refused(workflow, 0, 'b')).toEqual(['redirect', 'later']);
  expect(refused(workflow, 1)).toEqual([]);
});

it('offers no redirect after a wait, and no wait ahead of a redirect', () => {
  const workflow = {
    steps: [
      { id: 'a', steps: [log] },
      { id: 'b', redirect: 'x' },
      { id: 'c', delay: '1h' },
    ],
  };
  expect([0, 2, 3].map((index) => refused(workflow, index))).toEqual([['delay', 'waitFor'], [], ['redirect']]);
  expect(refused(workflow, 0, 'a')).toEqual(['redirect', 'delay', 'waitFor']);
});

it.each([
  { trigger: { schedule: {} } },
  { trigger: { all: [] } },
  { forEach: 'true' },
  { overlap: { policy: 'skip' } },
])('offers no redirect with %j', (workflow) => expect(refused(workflow, 0)).toEqual(['redirect']));

it('offers no action that the server is not set up for', () => {
  expect(refused({}, 0, undefined, { email: false, kafka: false })).toEqual(['email', 'kafka']);
});

it('offers nothing past the most steps, and no block past the deepest', () => {
  expect(refused({ steps: Array(200).fill(log) }, 0)).toEqual(KINDS);
  const deep = Array.from({ length: 16 }).reduce((inner, _, depth) => ({ id: `b${depth}`, steps: [inner] }), log);
  expect(refused({ steps: [deep] }, 0, 'b0')).toEqual(['redirect', 'later', 'block']);
});

it('offers no lock inside or around another', () => {
  const steps = flatten(outlineOf({ steps: [{ id: 'a', steps: [{ id: 'b', lock: 'k', steps: [log] }] }] }));
  expect(steps.map(canLock)).toEqual([false, true, false]);
});
