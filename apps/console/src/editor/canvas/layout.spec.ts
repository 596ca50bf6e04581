import { expect, it } from '@jest/globals';
import { outlineOf } from '../draft/outline.js';
import { layOut } from './layout.js';

const steps = outlineOf({
  steps: [
    { id: 'a', later: {}, steps: [{ id: 'b', log: '' }] },
    { id: 'c', steps: [{ id: 'd', later: {}, steps: [] }] },
    { id: 'e', needs: ['c'], log: '' },
  ],
});
const heights = { trigger: 70, of: () => 70 };

it('leaves a marker in the flow for each later block, and draws the block below', () => {
  const drawn = layOut(steps, heights, false).boxes.filter(({ type }) => type !== 'frame');
  const names = drawn.map((box) => (box.type === 'step' ? box.step.id + (box.isMarker ? '*' : '') : box.type));
  expect(names).toEqual(['trigger', 'a*', 'c', 'd*', 'e', 'section', 'a', 'b', 'd']);
});

it('offers every gap once, in the order of the page, with nothing overlapping', () => {
  const drawn = layOut(steps, heights, true).boxes.filter(({ type }) => type !== 'frame');
  const gaps = drawn.flatMap((box) => (box.type === 'plus' ? `${box.gap.parent?.id ?? ''}${box.gap.index}` : []));
  expect(gaps).toEqual(['0', '1', 'c0', 'c1', '2', '3', 'a0', 'a1', 'd0']);
  drawn.slice(1).forEach(({ y }, index) => expect(y).toBeGreaterThanOrEqual(drawn[index].y + drawn[index].height));
});

it('links a step to what it needs', () => {
  expect(layOut(steps, heights, false).links.filter(({ to }) => to === 'steps[2]')).toEqual([
    { from: 'steps[1]:frame', to: 'steps[2]', kind: 'loose' },
    { from: 'steps[1]', to: 'steps[2]', kind: 'needs' },
  ]);
});
